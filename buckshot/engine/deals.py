"""The random draws between loads: the next load, and the items dealt under the caps.

This is plain Python, since no search looks through a random deal. `rules` are always those for
the table's size (`Rules.for_seats`), and a `Draw` returns a fresh number in [0, 1) at each call.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

from buckshot.common.settings import Span
from buckshot.model.items import Item
from buckshot.model.rule_values import Load
from buckshot.model.rules import Rules
from buckshot.model.seats import Seat

T = TypeVar("T")
Draw = Callable[[], float]
Hands = tuple[tuple[Item, ...], ...]
Drift = Mapping[tuple[Seat, Item], int]
"""By how much a seat's counter for an item exceeds the number that it holds."""


def draw_from(span: Span, draw: Draw) -> int:
    low, high = span
    return low + int(draw() * (high - low + 1))


def draw_weighted(options: Sequence[T], weights: Sequence[float], draw: Draw) -> T:
    left = draw() * sum(weights)
    for option, weight in zip(options, weights, strict=True):
        left -= weight
        if left < 0:
            return option
    return options[-1]


def shuffled(things: Iterable[T], draw: Draw) -> list[T]:
    return sorted(things, key=lambda _: draw())


def repeated_load(number: int, rules: Rules) -> int:
    """Return the number of the load that load `number` repeats, or `number` if it repeats none."""
    return min(number, rules.repeat_from_load or number)


def draw_load(
    number: int, deck: tuple[Load, ...], rules: Rules, draw: Draw
) -> tuple[Load, tuple[Load, ...]]:
    """Return the round's load `number`, and what is left of the deck. An empty deck refills."""
    if rules.load_order == "sequence":
        return rules.loads[min(number, len(rules.loads)) - 1], deck
    if rules.load_order == "random":
        return draw_weighted(rules.loads, [load.weight for load in rules.loads], draw), deck
    cards = list(deck or rules.loads)
    load = cards.pop(draw_from((0, len(cards) - 1), draw))
    return load, tuple(cards)


def dealt_pool(number: int, maxima: Sequence[int], rules: Rules) -> tuple[Item, ...]:
    """Return the items that load `number` can deal to seats with these maxima, ignoring caps."""
    withheld = set()
    if number == 1 and max(maxima) == rules.sawless_opening_charges:
        withheld.add(Item.SAW)
    if len(maxima) == 2 and not rules.remote_dealt_to_two:
        withheld.add(Item.REMOTE)
    return tuple(item for item in rules.item_pool if item not in withheld)


def deal(
    hands: Hands,
    count: int,
    pool: Sequence[Item],
    drift: Drift,
    rules: Rules,
    draws: Mapping[Seat, Draw],
    order: Draw,
) -> Hands:
    """Return the items that each seat gains when the seats in `draws` are dealt `count` each."""
    held = [list(hand) for hand in hands]
    seat_caps, table_caps = dict(rules.item_caps), dict(rules.table_caps)

    def is_capped(seat: Seat, item: Item) -> bool:
        if item in seat_caps:
            counter = held[seat].count(item) + drift.get((seat, item), 0)
            if seat_caps[item] == 0 or counter >= seat_caps[item]:
                return True
        return item in table_caps and sum(hand.count(item) for hand in held) >= table_caps[item]

    for seat in shuffled(draws, order) if rules.deal_order == "random" else draws:
        draw = draws[seat]
        for _ in range(min(count, rules.item_limit - len(held[seat]))):
            # Ranking the whole pool uses the same draws whatever is capped, so that two rounds
            # with one seed get the same deals wherever their caps allow.
            ranks = [draw() for _ in pool]
            for index in sorted(range(len(pool)), key=ranks.__getitem__):
                if not is_capped(seat, pool[index]):
                    held[seat].append(pool[index])
                    break
    return tuple(tuple(now[len(before) :]) for before, now in zip(hands, held, strict=True))


class Supply:
    """The loads and deals of one round. `draws(purpose, *keys)` gives the numbers for each draw."""

    def __init__(
        self,
        rules: Rules,
        maxima: Sequence[int],
        draws: Callable[..., Draw],
        deck: tuple[Load, ...] = (),
    ) -> None:
        self.deck = deck
        self._rules, self._maxima, self._draws = rules, maxima, draws
        self._drawn: dict[int, tuple[Load, int]] = {}

    def draw(
        self, number: int, hands: Hands, living: Iterable[Seat], drift: Drift
    ) -> tuple[Load, Hands]:
        """Return the round's load `number`, and the items that each seat gains."""
        rules, original = self._rules, repeated_load(number, self._rules)
        if original not in self._drawn:
            draw = self._draws("load", original)
            count = draw_from(rules.items_per_load, draw)
            load, self.deck = draw_load(original, self.deck, rules, draw)
            self._drawn[original] = load, count
        load, count = self._drawn[original]
        draws = {seat: self._draws("deal", number, seat) for seat in living}
        pool, order = dealt_pool(number, self._maxima, rules), self._draws("order", number)
        return load, deal(hands, count, pool, drift, rules, draws, order)


def drift_after_theft(
    drift: Drift, item: Item, thief: Seat, victim: Seat, by_dealer: bool, rules: Rules
) -> Drift:
    """Return the drift after a theft, which the game records in the wrong counters.

    `by_dealer` means that the thief is in the dealer's seat.
    """
    if not rules.counter_drift:
        return drift
    shifts = {(thief, item): -1}
    if by_dealer:
        shifts[thief, Item.ADRENALINE] = 1
        shifts[victim, item] = int(item is not rules.drift_exempt_item)
    shifted = {**drift, **{key: drift.get(key, 0) + shift for key, shift in shifts.items()}}
    return {key: offset for key, offset in shifted.items() if offset}
