"""The random draws between loads: the next load, and the items dealt under the caps.

This is plain Python, since no search looks through a random deal. `rules` are always those for
the table's size (`Rules.for_seats`), and a `Draw` returns a fresh number in [0, 1) at each call.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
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


def _draw_alike(spans: Iterable[Span], draw: Draw) -> list[int]:
    """Draw a number from each span with one draw, so that equal spans give equal numbers."""
    drawn = draw()
    return [draw_from(span, lambda: drawn) for span in spans]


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


def starting_charges(seats: int, rules: Rules, draw: Draw) -> list[int]:
    return _draw_alike((rules.for_seat(seat, seats).charges for seat in range(seats)), draw)


def dealt_pools(number: int, maxima: Sequence[int], rules: Rules) -> list[list[Item]]:
    """Return the items that load `number` can deal to each seat, ignoring caps."""
    withheld, seats = set(), len(maxima)
    if number == 1 and maxima[Seat.P1] == rules.sawless_opening_charges:
        withheld.add(Item.SAW)
    if seats == 2 and not rules.remote_dealt_to_two:
        withheld.add(Item.REMOTE)
    pools = (rules.for_seat(seat, seats).item_pool for seat in range(seats))
    return [[item for item in pool if item not in withheld] for pool in pools]


def deal(
    hands: Hands,
    counts: Sequence[int],
    pools: Sequence[Sequence[Item]],
    drift: Drift,
    rules: Rules,
    draws: Mapping[Seat, Draw],
    order: Callable[[], Draw],
) -> Hands:
    """Return the items that each seat gains, when those in `draws` are dealt their `counts`.

    `order` gives the draws for who is dealt first. A stream is slow to seed, and few rules need it.
    """
    held = [list(hand) for hand in hands]
    seat_caps, table_caps = dict(rules.item_caps), dict(rules.table_caps)

    def is_capped(seat: Seat, item: Item) -> bool:
        if (cap := seat_caps.get(item)) is not None:
            counter = held[seat].count(item) + (drift.get((seat, item), 0) if drift else 0)
            if cap == 0 or counter >= cap:
                return True
        return item in table_caps and sum(hand.count(item) for hand in held) >= table_caps[item]

    for seat in shuffled(draws, order()) if rules.deal_order == "random" else draws:
        draw, pool = draws[seat], pools[seat]
        for _ in range(min(counts[seat], rules.item_limit - len(held[seat]))):
            # Ranking the whole pool uses the same draws whatever is capped, so that two rounds
            # with one seed get the same deals wherever their caps allow.
            ranks = [draw() for _ in pool]
            for _ in pool:
                first = ranks.index(min(ranks))
                if not is_capped(seat, pool[first]):
                    held[seat].append(pool[first])
                    break
                ranks[first] = 1.0
    return tuple(tuple(now[len(before) :]) for before, now in zip(hands, held, strict=True))


class Supply:
    """The loads and deals of one round. `draws(purpose, *keys)` gives the numbers for each draw."""

    def __init__(
        self,
        rules: Rules,
        maxima: Sequence[int],
        draws: Callable[..., Draw],
        deck: tuple[Load, ...] = (),
        drift: Drift | None = None,
    ) -> None:
        self.deck, self.drift = deck, drift or {}
        self._rules, self._maxima, self._draws = rules, maxima, draws
        self._drawn: dict[int, tuple[Load, list[int]]] = {}

    def draw(self, number: int, hands: Hands, living: Iterable[Seat]) -> tuple[Load, Hands]:
        """Return the round's load `number`, and the items that each seat gains."""
        rules, original = self._rules, repeated_load(number, self._rules)
        if original not in self._drawn:
            draw, seats = self._draws("load", original), len(self._maxima)
            spans = (rules.for_seat(seat, seats).items_per_load for seat in range(seats))
            counts = _draw_alike(spans, draw)
            load, self.deck = draw_load(original, self.deck, rules, draw)
            self._drawn[original] = load, counts
        load, counts = self._drawn[original]
        draws = {seat: self._draws("deal", number, seat) for seat in living}
        pools = dealt_pools(number, self._maxima, rules)
        order = partial(self._draws, "order", number)
        return load, deal(hands, counts, pools, self.drift, rules, draws, order)

    def count_theft(self, item: Item, thief: Seat, victim: Seat) -> None:
        """Shift the drift after a theft, which the game records in the wrong counters."""
        rules = self._rules
        if not rules.counter_drift:
            return
        shifts = {(thief, item): -1}
        if thief is Seat.P2 and len(self._maxima) == 2 and not rules.multiplayer:
            shifts[thief, Item.ADRENALINE] = 1
            shifts[victim, item] = int(item is not rules.drift_exempt_item)
        shifted = {key: self.drift.get(key, 0) + shift for key, shift in shifts.items()}
        self.drift = {key: offset for key, offset in {**self.drift, **shifted}.items() if offset}
