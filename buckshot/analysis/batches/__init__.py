"""Many seeded rounds: batches, their comparison and calibration, and rollouts."""
