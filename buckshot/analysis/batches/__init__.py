"""Batches of seeded rounds: their win rates, calibration and paired comparison."""
