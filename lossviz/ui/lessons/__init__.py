"""The Lessons page: playing and making lessons."""
