"""Translatable messages, errors and number formats."""
