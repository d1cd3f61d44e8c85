"""Opening, saving, recovery, importing, export and settings."""
