"""Measuring how a change of rules moves the win chance."""
