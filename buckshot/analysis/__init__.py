"""Questions that take many rounds to answer: batches, rollouts, fits and their intervals."""
