"""Plain values into a state's cells. Kernels check no bounds, so everything is checked here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from buckshot.common.errors import PositionError
from buckshot.risk.actions import Card
from buckshot.risk.kernels import layout as at
from buckshot.risk.maps import WILD_PICTURE, Map

_MOST_SETS = 100_000


def check_lists(**values: Any) -> None:
    for name, value in values.items():
        if not hasattr(value, "__len__"):
            raise PositionError(f"{name}: expected a list, not {value!r:.80}")


def blank(world: Map, reserves: Sequence[int]) -> at.Cells:
    seats = len(reserves)
    if not 2 <= seats <= at.MAX_SEATS:
        raise PositionError(f"reserves: expected one for each of 2 to 8 seats, not {seats}")
    width = max(len(world.territories) + at.WILD_CARDS, at.HAND_SLOTS)
    cells = np.zeros((at.HANDS + seats, width), np.int32)
    cells[at.TURN, at.SEATS] = seats
    cells[at.RESERVES, :seats] = _numbers("reserves", reserves, 0, at.MAX_TROOPS)
    return cells


def put_board(
    cells: at.Cells, world: Map, owners: Sequence[int | None], troops: Sequence[int]
) -> None:
    size, seats = len(world.territories), int(cells[at.TURN, at.SEATS])
    if len(owners) != size or len(troops) != size:
        raise PositionError(f"owners and troops: expected one for each of {size} territories")
    cells[at.OWNERS, :size] = _ids("owners", owners, seats)
    cells[at.TROOPS, :size] = _numbers("troops", troops, 0, at.MAX_TROOPS)


def put_cards(cells: at.Cells, world: Map, cards: Sequence[Card]) -> None:
    size, count = len(world.territories), len(cards)
    if count > size + at.WILD_CARDS:
        raise PositionError(f"cards: expected at most {size + at.WILD_CARDS}, not {count}")
    numbers = {WILD_PICTURE: at.WILD} | {name: n for n, name in enumerate(world.pictures)}
    if unknown := [picture for _, picture in cards if picture not in numbers]:
        raise PositionError(f"cards: the map has no picture {unknown[0]!r}")
    cells[at.TURN, at.CARDS] = count
    cells[at.CARD_LANDS, :count] = _ids("cards", [land for land, _ in cards], size)
    cells[at.CARD_PICTURES, :count] = [numbers[picture] for _, picture in cards]


def put_hands(cells: at.Cells, hands: Sequence[Sequence[int]], deck: Iterable[int]) -> None:
    last_card = int(cells[at.TURN, at.CARDS]) - 1
    if len(hands) != cells[at.TURN, at.SEATS] or max(map(len, hands)) > at.HAND_SLOTS:
        raise PositionError(f"hands: expected one for each seat, of {at.HAND_SLOTS} cards at most")
    for seat, hand in enumerate(hands):
        cells[at.HAND_SIZES, seat] = len(hand)
        cells[at.HANDS + seat, : len(hand)] = _numbers("hands", hand, at.HIDDEN, last_card)
    cells[at.IN_DECK, _numbers("deck", deck, 0, last_card)] = 1


def put_turn(
    cells: at.Cells,
    world: Map,
    *,
    mover: int,
    phase: int,
    sets_traded: int,
    last_attack: tuple[int, int] | None,
    conquered: bool,
    bonus_taken: int,
) -> None:
    turn = cells[at.TURN]
    turn[at.MOVER] = number("mover", mover, 0, int(turn[at.SEATS]) - 1)
    turn[at.PHASE] = number("phase", phase, at.CLAIM, at.OVER)
    turn[at.SETS_TRADED] = number("sets_traded", sets_traded, 0, _MOST_SETS)
    turn[at.BONUS_TAKEN] = number("bonus_taken", bonus_taken, 0, at.MAX_TROOPS)
    turn[at.CONQUERED] = bool(conquered)
    ends = [at.NONE, at.NONE]
    if last_attack is not None:
        ends = _numbers("last_attack", last_attack, 0, len(world.territories) - 1)
    if len(ends) != 2 or (phase == at.OCCUPY and last_attack is None):
        raise PositionError(f"last_attack: expected (source, target), not {last_attack!r}")
    turn[at.LAST_SOURCE], turn[at.LAST_TARGET] = ends


def number(name: str, value: Any, low: int, high: int) -> int:
    return _numbers(name, (value,), low, high)[0]


def _numbers(name: str, values: Iterable[Any], low: int, high: int) -> list[int]:
    numbers = list(values)
    for value in numbers:
        if not isinstance(value, (int, np.integer)) or not low <= value <= high:
            raise PositionError(
                f"{name}: expected a whole number from {low} to {high:,}, not {value!r:.80}"
            )
    return numbers


def _ids(name: str, values: Sequence[int | None], count: int) -> list[int]:
    _numbers(name, [value for value in values if value is not None], 0, count - 1)
    return [at.NONE if value is None else value for value in values]
