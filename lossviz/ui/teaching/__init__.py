"""Presenting, and playing and making lessons."""
