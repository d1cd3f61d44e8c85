"""The Compare page and its panels."""
