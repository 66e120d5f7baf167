"""What an item is worth: as a gift at the opening, and when kept over a reload.

Each study is a function of one seeded round that returns a row of JSON, and a summary of its rows.
"""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from buckshot.common.estimates import Estimate, Moments
from buckshot.common.jobs.chunks import run_chunks, spans, stop_if_cancelled
from buckshot.common.jobs.options import JobOptions
from buckshot.common.jobs.progress import Progress
from buckshot.common.usage import recorded
from buckshot.engine.packing import pack
from buckshot.engine.tube import fire_chance
from buckshot.knowledge.request import make_request
from buckshot.knowledge.starts import starts_of
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.limits import PLAYER_LIMITS, Limits
from buckshot.model.moves import Move
from buckshot.model.position import Position, Tube
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.players import SolverPlayer
from buckshot.play.table import Table
from buckshot.solver.advise import advise
from buckshot.solver.passes import deepest_pass
from buckshot.solver.search import Search
from buckshot.studies.stored import Part, Study

Row = dict[str, Any]
Measure = Callable[[Rules, tuple[int, int]], Row]

NODE_LIMIT = 1_000_000
DIGITS = 5
_CHUNK_ROUNDS = 10


class Worth(NamedTuple):
    """The change in p1's chance when one more of an item is in each hand."""

    item: Item
    yours: Estimate
    his: Estimate


class Spending(NamedTuple):
    """What p1 gains by using an item on the last shell, over carrying it into the next load."""

    label: str
    cases: int
    gain: Estimate
    share_better: float


def by_round(measure: Measure, rules: Rules, rounds: int, opponent: str | None = None) -> Part:
    """A stored part with a row for each round. Round `n` has the seed `(seed, n)`."""
    return Part(functools.partial(_rows, measure), rules, {"rounds": rounds}, opponent)


def _rows(
    measure: Measure, rules: Rules, *, seed: int, progress: Progress, rounds: int
) -> list[Row]:
    work = functools.partial(_chunk_rows, measure, rules, seed)
    chunks = run_chunks(work, spans(rounds, _CHUNK_ROUNDS), JobOptions(progress=progress))
    return [row for chunk in chunks for row in chunk]


def _chunk_rows(measure: Measure, rules: Rules, seed: int, numbers: range) -> list[Row]:
    return [measure(rules, (seed, number)) for number in numbers]


def win_chance(position: Position, rules: Rules, opponent: str = "dealer") -> float:
    """p1's chance, without the cost of ranking the moves."""
    stop_if_cancelled()
    request = make_request(position, rules, opponent)
    starts = starts_of(request)
    with Search(request, Limits(NODE_LIMIT)) as search:
        deepest = deepest_pass(search, lambda: search.value(starts))
    return deepest.result


def mean_of(samples: Sequence[float]) -> Estimate:
    return Moments.of(samples).estimate()


def gifts(rules: Rules, seed: tuple[int, int]) -> Row:
    """An opening's value, and how it changes with each item added to each hand."""
    opening = Table(rules, seed=seed).view(Seat.P1)
    value = win_chance(opening, rules)

    def change(position: Position) -> float:
        return round(win_chance(position, rules) - value, DIGITS)

    row: Row = {"value": round(value, DIGITS), "charges": opening.seats[Seat.P1].charges}
    row["hit"] = change(opening.replace_seat(Seat.P1, charges=row["charges"] - 1))
    for seat in (Seat.P1, Seat.P2):
        row[str(seat)] = [change(_given(opening, seat, item)) for item in rules.item_pool]
    return row


@recorded
def worths(rows: Sequence[Row], rules: Rules) -> list[Worth]:
    """From rows of `gifts`, the item that p1 gains most from first."""
    found = [
        Worth(item, *(mean_of([row[seat][place] for row in rows]) for seat in ("p1", "p2")))
        for place, item in enumerate(rules.item_pool)
    ]
    return sorted(found, key=lambda worth: -worth.yours.value)


def decisions(table: Table) -> Iterator[Position]:
    """What p1 sees at each move, which the caller must play. The dealer plays in between."""
    while not table.is_over:
        stop_if_cancelled()
        if table.dealer_to_move:
            table.advance_dealer()
        else:
            yield table.view(Seat.P1)


def last_shells(rules: Rules, seed: tuple[int, int]) -> Row:
    """Each choice between spending and keeping that the solver meets on a load's last shell."""
    table, solver = (
        Table(rules, seed=seed),
        SolverPlayer(rules, limits=Limits(NODE_LIMIT, PLAYER_LIMITS.memory)),
    )
    gains: dict[str, list[float]] = {}
    priced_load = 0
    for position in decisions(table):
        if len(position.tube) == 1 and table.load != priced_load:
            priced_load = table.load
            for label, gain in spending_gains(position, rules):
                gains.setdefault(label, []).append(round(gain, DIGITS))
        table.play(solver.choose(position, table.legal_moves()).move)
    return gains


def spending_gains(position: Position, rules: Rules) -> Iterator[tuple[str, float]]:
    """On the last shell: one item and then the plain shot, less the plain shot alone."""
    you, him = position.seats
    live = fire_chance(pack(position, rules)) == 1
    if position.sawed or position.tube.inverted or (live and him.charges == 1):
        return

    def after_shot(start: Position, fires: bool = live) -> float:
        shot = Move(target=Seat.P2) if fires else Move()
        return next(row.value for row in advise(start, rules).moves if row.move == shot)

    def without(item: Item, charges: int = you.charges) -> Position:
        hand = list(you.hand)
        hand.remove(item)
        return position.replace_seat(Seat.P1, hand=tuple(hand), charges=min(charges, you.maximum))

    kept, lost = after_shot(position), you.maximum - you.charges
    if Item.SAW in you.hand and live:
        outcome = "to kill" if him.charges <= rules.saw_damage else "to wound"
        yield (
            f"Saw a live shell, {outcome}",
            after_shot(without(Item.SAW).replace(sawed=True)) - kept,
        )
    if Item.INVERTER in you.hand and not live:
        outcome = "to kill" if him.charges == 1 else "to wound"
        flipped = without(Item.INVERTER).replace(tube=Tube(0, 1, inverted=True))
        yield f"Invert a blank, {outcome}", after_shot(flipped, fires=True) - kept
    if you.charges < rules.heal_floor or not lost:
        return
    if Item.CIGARETTES in you.hand:
        yield "Smoke when hurt", after_shot(without(Item.CIGARETTES, you.charges + 1)) - kept
    if Item.MEDICINE in you.hand:
        healed = after_shot(without(Item.MEDICINE, you.charges + rules.med_heal))
        hurt = after_shot(without(Item.MEDICINE, you.charges - 1)) if you.charges > 1 else 0.0
        taken = rules.med_success * healed + (1 - rules.med_success) * hurt
        when = "on your last charge" if you.charges == 1 else "with a charge to spare"
        yield f"Medicine {when}", taken - kept


def spendings(rows: Sequence[Row]) -> list[Spending]:
    """From rows of `last_shells`, the best use first."""
    found = []
    for label in sorted({label for row in rows for label in row}):
        gains = [gain for row in rows for gain in row.get(label, ())]
        better = sum(gain > 0 for gain in gains) / len(gains)
        found.append(Spending(label, len(gains), mean_of(gains), better))
    return sorted(found, key=lambda spending: -spending.gain.value)


def _given(position: Position, seat: Seat, item: Item) -> Position:
    hand = position.seats[seat].hand
    return position.replace_seat(seat, hand=(*hand, item)[:HAND_SIZE])


ITEMS = Study(
    "items",
    {
        "gifts": by_round(gifts, Rules.game(), 300),
        "last shells": by_round(last_shells, Rules.game(), 800),
    },
)
