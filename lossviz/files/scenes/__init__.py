"""Scenes and lessons on disk, and what counts as unsaved."""
