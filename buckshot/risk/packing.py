"""Validates a state's fields and writes them to its array. The kernels check no bounds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from buckshot.common.errors import PositionError
from buckshot.risk.actions import Card
from buckshot.risk.kernels import layout as at
from buckshot.risk.maps import WILD_PICTURE, Map


def check_lists(**values: Any) -> None:
    for name, value in values.items():
        if not hasattr(value, "__len__"):
            raise PositionError(f"{name}: expected a list, not {value!r:.80}")


def empty_array(game_map: Map, seats: int) -> at.StateArray:
    columns = max(len(game_map.territories) + at.WILD_CARDS, at.HAND_SLOTS)
    return np.zeros((at.HANDS + seats, columns), np.int32)


def board_array(
    game_map: Map, owners: Sequence[int | None], troops: Sequence[int], reserves: Sequence[int]
) -> at.StateArray:
    """Return a new state array that holds the board and the reserves."""
    size, seats = len(game_map.territories), len(reserves)
    if not 2 <= seats <= at.MAX_SEATS:
        raise PositionError(f"reserves: expected one for each of 2 to 8 seats, not {seats}")
    array = empty_array(game_map, seats)
    array[at.TURN, at.SEATS] = seats
    array[at.RESERVES, :seats] = _check_numbers("reserves", reserves, 0, at.MAX_TROOPS)
    if len(owners) != size or len(troops) != size:
        raise PositionError(f"owners and troops: expected one for each of {size} territories")
    array[at.OWNERS, :size] = _check_ids("owners", owners, seats)
    array[at.TROOPS, :size] = _check_numbers("troops", troops, 0, at.MAX_TROOPS)
    return array


def write_cards(array: at.StateArray, game_map: Map, cards: Sequence[Card]) -> None:
    size, count = len(game_map.territories), len(cards)
    if count > size + at.WILD_CARDS:
        raise PositionError(f"cards: expected at most {size + at.WILD_CARDS}, not {count}")
    numbers = {WILD_PICTURE: at.WILD} | {name: n for n, name in enumerate(game_map.pictures)}
    if unknown := [picture for _, picture in cards if picture not in numbers]:
        raise PositionError(f"cards: the map has no picture {unknown[0]!r}")
    array[at.TURN, at.CARDS] = count
    array[at.CARD_LANDS, :count] = _check_ids("cards", [land for land, _ in cards], size)
    array[at.CARD_PICTURES, :count] = [numbers[picture] for _, picture in cards]


def write_hands(array: at.StateArray, hands: Sequence[Sequence[int]], deck: Iterable[int]) -> None:
    last_card = int(array[at.TURN, at.CARDS]) - 1
    if len(hands) != array[at.TURN, at.SEATS] or max(map(len, hands)) > at.HAND_SLOTS:
        raise PositionError(f"hands: expected one for each seat, of {at.HAND_SLOTS} cards at most")
    for seat, hand in enumerate(hands):
        array[at.HAND_SIZES, seat] = len(hand)
        array[at.HANDS + seat, : len(hand)] = _check_numbers("hands", hand, at.HIDDEN, last_card)
    array[at.IN_DECK, _check_numbers("deck", deck, 0, last_card)] = 1


def write_counters(array: at.StateArray, sets_traded: int, conquered: bool, bonus: int) -> None:
    turn = array[at.TURN]
    turn[at.SETS_TRADED] = check_number("sets_traded", sets_traded, 0, at.MAX_SETS)
    turn[at.BONUS_TAKEN] = check_number("bonus_taken", bonus, 0, at.MAX_TROOPS)
    turn[at.CONQUERED] = bool(conquered)


def write_turn(
    array: at.StateArray, game_map: Map, mover: int, phase: int, last_attack: tuple[int, int] | None
) -> None:
    turn = array[at.TURN]
    turn[at.MOVER] = check_number("mover", mover, 0, int(turn[at.SEATS]) - 1)
    turn[at.PHASE] = check_number("phase", phase, at.CLAIM, at.OVER)
    ends = [at.NONE, at.NONE]
    if last_attack is not None:
        ends = _check_numbers("last_attack", last_attack, 0, len(game_map.territories) - 1)
    if len(ends) != 2 or (phase == at.OCCUPY and last_attack is None):
        raise PositionError(f"last_attack: expected (source, target), not {last_attack!r}")
    turn[at.LAST_SOURCE], turn[at.LAST_TARGET] = ends


def check_number(name: str, value: Any, low: int, high: int) -> int:
    return _check_numbers(name, (value,), low, high)[0]


def _check_numbers(name: str, values: Iterable[Any], low: int, high: int) -> list[int]:
    numbers = list(values)
    for value in numbers:
        if not isinstance(value, (int, np.integer)) or not low <= value <= high:
            raise PositionError(
                f"{name}: expected a whole number from {low} to {high:,}, not {value!r:.80}"
            )
    return numbers


def _check_ids(name: str, values: Sequence[int | None], count: int) -> list[int]:
    _check_numbers(name, [value for value in values if value is not None], 0, count - 1)
    return [at.NONE if value is None else value for value in values]
