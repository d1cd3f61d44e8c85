"""Scenes and lessons on disk."""
