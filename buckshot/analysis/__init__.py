"""Analyses built on the solver: batches, rollouts, odds, fits, explanations and reviews."""
