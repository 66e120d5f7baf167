"""The baseline player's mistakes, as judged by the solver."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from buckshot.common.estimates import Estimate
from buckshot.common.streams import stream
from buckshot.common.usage import recorded
from buckshot.model.moves import Move
from buckshot.model.position import Position
from buckshot.model.rules import Rules
from buckshot.play.players import BaselinePlayer
from buckshot.play.table import Table
from buckshot.solver.advise import advise
from buckshot.studies.item_worth.sampling import DIGITS, Row, by_round, decisions
from buckshot.studies.stored import Study
from buckshot.studies.summaries import mean_of

# The baseline never uses some items, so its hand fills up, which makes searches long.
NODE_LIMIT = 200_000
_SMALLEST_LOSS = 10**-DIGITS


class Mistake(NamedTuple):
    """A kind of best move that the baseline missed, and the win chance lost per round."""

    better: str
    cases: int
    cost: Estimate


def mistakes_in_round(rules: Rules, seed: tuple[int, int]) -> Row:
    """Play a round, and record each move's loss with the kind of move that was best."""
    table, baseline, rng = Table(rules, seed=seed), BaselinePlayer(rules), stream(seed, "player")
    row: Row = {"decisions": 0, "limited": 0, "mistakes": []}
    for position in decisions(table):
        move = baseline(position, table.legal_moves(), rng)
        advice = advise(position, rules, node_limit=NODE_LIMIT)
        loss = next(ranked.loss for ranked in advice.moves if ranked.move == move)
        row["decisions"] += 1
        row["limited"] += not advice.complete
        if loss >= _SMALLEST_LOSS:
            row["mistakes"].append([_kind(advice.moves[0].move), round(loss, DIGITS)])
        table.play(move)
    return row


def mistakes(rows: Sequence[Row]) -> list[Mistake]:
    """Summarise rows of `mistakes_in_round`, with the most costly first."""
    found = []
    for kind in sorted({kind for row in rows for kind, _ in row["mistakes"]}):
        losses = [[loss for better, loss in row["mistakes"] if better == kind] for row in rows]
        found.append(Mistake(kind, sum(map(len, losses)), mean_of([sum(each) for each in losses])))
    return sorted(found, key=lambda mistake: -mistake.cost.value)


@recorded
def obvious_move(position: Position, rules: Rules) -> Move:
    """Return the baseline player's move."""
    moves = Table(rules, start=position).legal_moves()
    return BaselinePlayer(rules)(position, moves, stream((0,), "player"))


def _kind(move: Move) -> str:
    if move.item is None:
        return "Shoot yourself" if move.target is None else "Shoot the dealer"
    return "Steal with Adrenaline" if move.stolen_from is not None else move.item.label


MISTAKES = Study("items_mistakes", {"baseline": by_round(mistakes_in_round, Rules.game(), 250)})
