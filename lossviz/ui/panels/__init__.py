"""Selectors, options and the written-out working."""
