"""Decides which moves need more rounds, and when the best one is clear."""

from __future__ import annotations

from collections import Counter

from buckshot.common.estimates import CONFIDENCE, Estimate, paired_difference

_FIRST_LOOK = 64


class Race:
    """Successive elimination, with a look at the results each time the rounds double.

    The wrong move wins only if its lead over the best move is overstated at some look, so the 5%
    error rate is divided among the rival moves and the looks (a Bonferroni correction).

    Attributes:
        looks: The numbers of rounds after which to call `look`.
        won: For each move, a byte for each round played: 1 for a win and 0 for a loss.
        running: The indices of the moves that are not eliminated, with the leader first.
    """

    def __init__(self, moves: int, rounds: int, tolerance: float) -> None:
        doublings = range(((rounds - 1) // _FIRST_LOOK).bit_length())
        self.looks = [_FIRST_LOOK * 2**times for times in doublings] + [rounds]
        self.won = [bytearray() for _ in range(moves)]
        self.running = list(range(moves))
        self._tolerance = tolerance
        self._confidence = 1 - (1 - CONFIDENCE) / (len(self.looks) * max(moves - 1, 1))

    def look(self) -> bool:
        """Eliminate the moves that the leader clearly beats. Return whether the race is settled."""
        self.running.sort(key=lambda index: (-sum(self.won[index]), index))
        leader, *rivals = self.running
        least_leads = {rival: self.lead_over(rival, self._confidence).low for rival in rivals}
        self.running = [leader, *(rival for rival in rivals if least_leads[rival] <= 0)]
        return all(lead > -self._tolerance for lead in least_leads.values())

    def lead_over(self, rival: int, confidence: float = CONFIDENCE) -> Estimate:
        """Return the leader's win rate minus a rival's, over the rounds that both played."""
        pairs = Counter(zip(self.won[self.running[0]], self.won[rival], strict=False))
        return paired_difference(pairs[1, 0], pairs[0, 1], pairs.total(), confidence)
