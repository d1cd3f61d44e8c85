"""The examples, lessons and presets that ship with lossviz."""
