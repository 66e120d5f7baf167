"""The screen that follows a real game: Track."""
