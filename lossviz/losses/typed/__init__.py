"""Formulas that users type. They are parsed into a tree and never run as Python."""
