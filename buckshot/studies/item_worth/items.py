"""The value of an extra item at the opening, and of keeping an item over a reload."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from buckshot.common.estimates import Estimate
from buckshot.common.usage import recorded
from buckshot.engine.packing import pack
from buckshot.engine.tube import fire_chance
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.limits import PLAYER_LIMITS, Limits
from buckshot.model.moves import Move
from buckshot.model.position import Position, Tube
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat
from buckshot.play.players import SolverPlayer
from buckshot.play.table import Table
from buckshot.solver.advise import advise
from buckshot.studies.item_worth.sampling import (
    DIGITS,
    NODE_LIMIT,
    Row,
    by_round,
    decisions,
    win_chance,
)
from buckshot.studies.stored import Study
from buckshot.studies.summaries import mean_of


class Worth(NamedTuple):
    """The change in p1's win chance from one more of an item, in p1's hand or the dealer's."""

    item: Item
    yours: Estimate
    his: Estimate


class Spending(NamedTuple):
    """p1's gain from using an item on the last shell, compared with keeping it."""

    label: str
    cases: int
    gain: Estimate
    share_better: float


def gifts(rules: Rules, seed: tuple[int, int]) -> Row:
    """Measure an opening's value, and its change with each item added to each hand."""
    opening = Table(rules, seed=seed).view(Seat.P1)
    value = win_chance(opening, rules)

    def change(position: Position) -> float:
        return round(win_chance(position, rules) - value, DIGITS)

    row: Row = {"value": round(value, DIGITS), "charges": opening.seats[Seat.P1].charges}
    row["hit"] = change(opening.replace_seat(Seat.P1, charges=row["charges"] - 1))
    for seat in (Seat.P1, Seat.P2):
        row[str(seat)] = [change(_with_item(opening, seat, item)) for item in rules.item_pool]
    return row


@recorded
def worths(rows: Sequence[Row], rules: Rules) -> list[Worth]:
    """Summarise rows of `gifts`, with p1's most valuable item first."""
    found = [
        Worth(item, *(mean_of([row[seat][place] for row in rows]) for seat in ("p1", "p2")))
        for place, item in enumerate(rules.item_pool)
    ]
    return sorted(found, key=lambda worth: -worth.yours.value)


def last_shells(rules: Rules, seed: tuple[int, int]) -> Row:
    """Play a round, and measure each chance to use or keep an item on a load's last shell."""
    table = Table(rules, seed=seed)
    solver = SolverPlayer(rules, limits=Limits(NODE_LIMIT, PLAYER_LIMITS.memory))
    gains: dict[str, list[float]] = {}
    measured_load = 0
    for position in decisions(table):
        if len(position.tube) == 1 and table.load != measured_load:
            measured_load = table.load
            for label, gain in spending_gains(position, rules):
                gains.setdefault(label, []).append(round(gain, DIGITS))
        table.play(solver.choose(position, table.legal_moves()).move)
    return gains


def spending_gains(position: Position, rules: Rules) -> Iterator[tuple[str, float]]:
    """Yield each item's gain: the value of using it and shooting, minus that of only shooting."""
    you, dealer = position.seats
    live = fire_chance(pack(position, rules)) == 1
    if position.sawed or position.tube.inverted or (live and dealer.charges == 1):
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
        outcome = "to kill" if dealer.charges <= rules.saw_damage else "to wound"
        sawed = without(Item.SAW).replace(sawed=True)
        yield f"Saw a live shell, {outcome}", after_shot(sawed) - kept
    if Item.INVERTER in you.hand and not live:
        outcome = "to kill" if dealer.charges == 1 else "to wound"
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
    """Summarise rows of `last_shells`, with the largest gain first."""
    found = []
    for label in sorted({label for row in rows for label in row}):
        gains = [gain for row in rows for gain in row.get(label, ())]
        better = sum(gain > 0 for gain in gains) / len(gains)
        found.append(Spending(label, len(gains), mean_of(gains), better))
    return sorted(found, key=lambda spending: -spending.gain.value)


def _with_item(position: Position, seat: Seat, item: Item) -> Position:
    hand = position.seats[seat].hand
    return position.replace_seat(seat, hand=(*hand, item)[:HAND_SIZE])


ITEMS = Study(
    "items",
    {
        "gifts": by_round(gifts, Rules.game(), 300),
        "last shells": by_round(last_shells, Rules.game(), 800),
    },
)
