"""Played rounds: a seeded table, the players that sit at it, and the records that it leaves."""
