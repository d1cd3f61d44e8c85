"""The logic of lessons that needs neither Qt nor files."""
