"""Rollouts: ranking a position's moves by playing each one out on the same seeds."""
