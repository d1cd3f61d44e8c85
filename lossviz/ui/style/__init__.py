"""Colours, lengths and the style sheet."""
