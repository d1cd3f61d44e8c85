"""Text and files that become scenes."""
