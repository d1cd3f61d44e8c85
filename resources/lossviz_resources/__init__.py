"""Icons and examples that ship with lossviz."""
