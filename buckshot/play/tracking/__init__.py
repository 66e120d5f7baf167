"""Following a real game: the `Tracker`, and the language in which a round is narrated to it."""
