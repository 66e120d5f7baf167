"""The odds of several rounds: clearing story mode, and surviving sets of Double or Nothing."""
