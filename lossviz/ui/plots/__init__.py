"""Plots that know no document."""
