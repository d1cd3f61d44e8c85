"""The spreadsheet-like tables."""
