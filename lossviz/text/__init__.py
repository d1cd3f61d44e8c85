"""Translatable messages, errors and number formats."""

VERSION = "0.1.0"
