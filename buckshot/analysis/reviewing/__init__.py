"""Reviewing a played round: the cost of each decision, and luck."""
