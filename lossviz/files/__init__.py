"""Text and files that become scenes."""

SUFFIX = ".lossviz"
