"""Notebook 7: the value of items, mistakes, the dealer's quirks and a cheat sheet."""
