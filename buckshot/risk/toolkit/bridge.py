"""Translation between the engine's values and the toolkit's objects."""

from __future__ import annotations

import functools
import itertools
import struct
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from buckshot.common.errors import IllegalMoveError, PositionError
from buckshot.risk.actions import Action, Card, Phase, decode_action, encode_action
from buckshot.risk.kernels.layout import MAX_SEATS, NONE, OWNERS
from buckshot.risk.kernels.look_ahead import read_numbers
from buckshot.risk.kernels.play import income_of
from buckshot.risk.maps import Continent, Map
from buckshot.risk.memo import Memo
from buckshot.risk.packing import empty_array
from buckshot.risk.rules import Rules
from buckshot.risk.state import State
from buckshot.risk.toolkit.classes import (
    ByName,
    RiskAction,
    RiskBoard,
    RiskCard,
    RiskContinent,
    RiskPlayer,
    RiskState,
    RiskTerritory,
)

TURN_TYPES = {
    Phase.CLAIM: "PreAssign",
    Phase.SET_UP: "PrePlace",
    Phase.TRADE: "TurnInCards",
    Phase.PLACE: "Place",
    Phase.ATTACK: "Attack",
    Phase.OCCUPY: "Occupy",
    Phase.FORTIFY: "Fortify",
    Phase.OVER: "GameOver",
}
_PHASES_BY_TURN_TYPE = {name: phase for phase, name in TURN_TYPES.items()}
PLACING_PHASES = (Phase.CLAIM, Phase.SET_UP, Phase.PLACE)


@functools.lru_cache(maxsize=4)
def _fields_by_code(territories: tuple[str, ...]) -> Memo[int, tuple[Any, ...]]:
    return Memo(lambda code: _action_fields(decode_action(code), territories))


def _action_fields(action: Action, territories: tuple[str, ...]) -> tuple[Any, ...]:
    """Return an action's arguments to `RiskAction`."""
    ends = [None if end is None else territories[end] for end in (action.target, action.source)]
    troops = 0 if action.phase == Phase.FORTIFY and action.is_pass else action.troops
    parts: Sequence[Any] = action.cards if action.cards else [*ends, troops]
    return TURN_TYPES[action.phase], *parts


class Bridge:
    """Converts the states and actions of one game between the engine and the toolkit."""

    def __init__(self, rules: Rules, cards: Sequence[Card], names: Sequence[str]) -> None:
        self.rules, self.cards = rules, tuple(cards)
        self.board = _board(rules.map, cards, names)
        self.board._bridge = self
        self._ids = ByName(self.board.territory_to_id)
        self._fields = _fields_by_code(rules.map.territories)
        self._codes, self.incomes = Memo(self._code_of), Memo(self._income)
        self.runs, self.scratch = rules._action_buffer(), empty_array(rules.map, MAX_SEATS)
        # The last state converted, since agents mostly ask about one state many times.
        self._last: tuple[list[Any], State] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Bridge, (self.rules, self.cards, [player.name for player in self.board.players])

    def __deepcopy__(self, memo: object) -> Bridge:
        return self

    @staticmethod
    def of(board: RiskBoard, **rules: Any) -> Bridge:
        """Return the board's bridge, creating one with `rules` if the board has none."""
        if board._bridge is None:
            cards = [Card(card.territory, card.picture) for card in board.cards]
            names = [player.name for player in board.players]
            board._bridge = Bridge(Rules.toolkit(map=_map(board), **rules), cards, names)
        bridge: Bridge = board._bridge
        return bridge

    def toolkit_state(self, state: State, board: RiskBoard | None = None) -> RiskState:
        board = board or self.board
        mover, conquered, names = state.mover, state.conquered, board.id_to_player
        players = [
            RiskPlayer(names.get(seat, ""), seat, reserve, conquered and seat == mover, list(hand))
            for seat, (reserve, hand) in enumerate(zip(state.reserves, state.hands, strict=True))
        ]
        source, target = state.last_attack or (None, None)
        converted = RiskState(
            players,
            list(state.troops),
            list(state.owners),
            mover,
            TURN_TYPES[state.phase],
            state.sets_traded,
            source,
            target,
            list(state.deck),
            board,
            state.bonus_taken,
        )
        self._last = _numbers(converted), state
        return converted

    def engine_state(self, state: RiskState) -> State:
        converted = self.valid_state(state) or self._build_state(state)
        self._last = self._last or ([], converted)
        return converted

    def valid_state(self, state: RiskState) -> State | None:
        """Convert a state quickly, by writing over the last one. Return None if that fails."""
        if self._last is None:
            return None
        (last_numbers, last), numbers = self._last, _numbers(state)
        if numbers == last_numbers:
            return last
        array, whole = last._array.copy(), numbers
        if state.last_attacker is None:  # Only then may a territory be unclaimed.
            whole = [NONE if number is None else number for number in numbers]
        try:
            packed = np.frombuffer(struct.pack(f"{len(whole)}i", *whole), np.int32)
        except struct.error:
            return None
        if not read_numbers(self.rules._array, packed, array):
            return None
        self._last = numbers, (converted := last._with_array(array))
        return converted

    def toolkit_actions(self, actions: Iterable[Action]) -> list[RiskAction]:
        return self.actions_of_codes(map(encode_action, actions))

    def actions_of_codes(self, codes: Iterable[int]) -> list[RiskAction]:
        return list(itertools.starmap(RiskAction, map(self._fields.__getitem__, codes)))

    def engine_action(self, action: RiskAction) -> Action:
        """Convert a toolkit action, without checking that it is legal."""
        phase = phase_of(action.type)
        target, source, troops = action.to_territory, action.from_territory, action.troops
        if target is None and source is None and not troops:
            return Action(phase)
        if phase is Phase.TRADE:
            return Action(phase, cards=(target, source, troops))
        return Action(phase, self._id(source), self._id(target), troops)

    def simulated_action(self, action: RiskAction) -> Action:
        """Convert an action, without the fields that the toolkit ignores in its phase."""
        played = self.engine_action(action)
        if played.phase in PLACING_PHASES or played.is_pass:
            return Action(played.phase, target=played.target)
        return played._replace(troops=None) if played.phase is Phase.ATTACK else played

    def simulated_code(self, action: RiskAction) -> int | None:
        """Return the code of `simulated_action`, or None if it has none."""
        fields = action.type, action.to_territory, action.from_territory, action.troops
        try:
            return self._codes[fields]
        except (IllegalMoveError, TypeError):
            return None

    def _code_of(self, fields: tuple[Any, ...]) -> int:
        return encode_action(self.simulated_action(RiskAction(*fields)))

    def _income(self, owners_and_owner: tuple[tuple[Any, ...], Any]) -> int:
        owners, owner = owners_and_owner
        array = np.zeros((OWNERS + 1, len(self.rules.map.territories)), np.int32)
        array[OWNERS] = [each == owner for each in owners]
        return int(income_of(self.rules._array, array, 1))

    def _id(self, name: str | None) -> int | None:
        try:
            return None if name is None else self._ids[name]
        except KeyError:
            hint = "" if isinstance(name, str) else " (an action takes names, not ids)"
            raise IllegalMoveError(f"no territory is called {name!r:.80}{hint}") from None

    def _build_state(self, state: RiskState) -> State:
        if not 0 <= state.current_player < len(state.players):
            raise PositionError(f"there is no seat {state.current_player}")
        source, target = state.last_attacker, state.last_defender
        # An agent's own simulation may leave fractional troops, or a negative reserve.
        return State(
            self.rules,
            owners=state.owners,
            troops=[max(int(troops), 0) for troops in state.armies],
            mover=state.current_player,
            phase=phase_of(state.turn_type),
            reserves=[max(int(player.free_armies), 0) for player in state.players],
            hands=[player.cards for player in state.players],
            cards=self.cards,
            deck=state.cards,
            sets_traded=state.turn_in_number,
            last_attack=None if source is None or target is None else (source, target),
            conquered=state.players[state.current_player].conquered_territory,
            bonus_taken=state._bonus_taken,
        )


def phase_of(name: str) -> Phase:
    if name not in _PHASES_BY_TURN_TYPE:
        raise IllegalMoveError(f"{name!r:.80} is not one of {', '.join(_PHASES_BY_TURN_TYPE)}")
    return _PHASES_BY_TURN_TYPE[name]


def _numbers(state: RiskState) -> list[Any]:
    """Flatten a state, as `read_numbers` describes."""
    owners, armies, deck, players = state.owners, state.armies, state.cards, state.players
    phase = _PHASES_BY_TURN_TYPE.get(state.turn_type)
    numbers = [
        len(players),
        state.current_player,
        phase,
        state.turn_in_number,
        state._bonus_taken,
        len(owners),
        len(armies),
        len(deck),
        state.last_attacker,
        state.last_defender,
        *owners,
        *armies,
        *deck,
    ]
    for each in players:
        numbers += each.free_armies, each.conquered_territory, len(each.cards), *each.cards
    return numbers


def state_key(state: RiskState) -> tuple[Any, ...]:
    """Return a hashable tuple of every field of the state that the rules read."""
    return (
        tuple(state.armies),
        tuple(state.owners),
        state.current_player,
        state.turn_type,
        state.turn_in_number,
        state.last_attacker,
        state.last_defender,
        tuple(state.cards),
        *[(each.free_armies, each.conquered_territory, *each.cards) for each in state.players],
    )


def _board(game_map: Map, cards: Sequence[Card], names: Sequence[str]) -> RiskBoard:
    board = RiskBoard()
    for seat, name in enumerate(names):
        board.add_player(RiskPlayer(name, seat, 0, False))
    for number, name in enumerate(game_map.territories):
        board.add_territory(RiskTerritory(name, number, list(game_map.neighbours[number])))
    for name, bonus, territories in game_map.continents:
        board.add_continent(RiskContinent(name, bonus, list(territories)))
    for number, card in enumerate(cards):
        board.add_card(RiskCard(card.territory, card.picture, number))
    board.pictures = list(game_map.pictures)
    board.turn_in_values = list(game_map.set_values)
    board.increment_value = game_map.set_increment
    return board


def _map(board: RiskBoard) -> Map:
    for items in (board.players, board.territories, board.cards):
        if [item.id for item in items] != list(range(len(items))):
            raise PositionError("players, territories and cards must be numbered in order from 0")
    found = Map(
        tuple(territory.name for territory in board.territories),
        tuple(tuple(territory.neighbors) for territory in board.territories),
        tuple(Continent(c.name, c.reward, tuple(c.territories)) for c in board.continents.values()),
        tuple(board.pictures),
        tuple(board.turn_in_values),
        board.increment_value,
    )
    # Equal maps may differ in name, and a log holds none.
    return next((each for each in (Map.world(), Rules.board_game().map) if each == found), found)
