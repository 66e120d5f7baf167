"""Played rounds: the seeded table, its players, and the records of its rounds."""
