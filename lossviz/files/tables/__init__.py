"""Pasted text and table files, read into sheets."""
