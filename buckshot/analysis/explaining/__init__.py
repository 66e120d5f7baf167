"""Explaining a move: its outcomes, and the expected line of play after each."""
