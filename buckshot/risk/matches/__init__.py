"""Matches between RISK agents."""
