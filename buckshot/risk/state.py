"""The state of a game of RISK."""

from __future__ import annotations

import operator
import random
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from buckshot.common.errors import IllegalMoveError, PositionError
from buckshot.risk import packing
from buckshot.risk.actions import PHASES, Action, Card, Phase, decode_action, encode_action
from buckshot.risk.kernels import dice, play
from buckshot.risk.kernels import layout as at
from buckshot.risk.kernels import rules as rule_kernels
from buckshot.risk.maps import WILD_PICTURE
from buckshot.risk.rules import Rules

_FIELDS = (
    *("rules", "owners", "troops", "mover", "phase", "reserves", "hands", "cards", "deck"),
    *("sets_traded", "last_attack", "conquered", "bonus_taken"),
)
_field_values = operator.attrgetter(*_FIELDS)
_INITIAL_CAPACITY = 512


class State:
    """An immutable game state. Each access to a property builds a new tuple.

    `deck` defaults to the cards in no hand under `real_deck`, and otherwise to all the cards.
    """

    __slots__ = ("_array", "_rules")

    def __init__(
        self,
        rules: Rules,
        *,
        owners: Sequence[int | None],
        troops: Sequence[int],
        mover: int,
        phase: Phase,
        reserves: Sequence[int],
        hands: Sequence[Sequence[int]] | None = None,
        cards: Sequence[Card] = (),
        deck: Iterable[int] | None = None,
        sets_traded: int = 0,
        last_attack: tuple[int, int] | None = None,
        conquered: bool = False,
        bonus_taken: int = 0,
    ) -> None:
        if not isinstance(rules, Rules):
            raise PositionError(f"rules: expected buckshot.risk.Rules, not {rules!r:.80}")
        packing.check_lists(owners=owners, troops=troops, reserves=reserves, cards=cards)
        hands = [()] * len(reserves) if hands is None else hands
        packing.check_lists(hands=hands)
        for hand in hands:
            packing.check_lists(hands=hand)
        if deck is None:
            held = {card for hand in hands for card in hand} if rules.real_deck else set()
            deck = [card for card in range(len(cards)) if card not in held]
        array = packing.board_array(rules.map, owners, troops, reserves)
        packing.write_cards(array, rules.map, cards)
        packing.write_hands(array, hands, deck)
        packing.write_turn(array, rules.map, mover, phase, last_attack)
        packing.write_counters(array, sets_traded, conquered, bonus_taken)
        self._rules, self._array = rules, array

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def players(self) -> int:
        return self._array.item(at.TURN, at.SEATS)

    @property
    def mover(self) -> int:
        return self._array.item(at.TURN, at.MOVER)

    @property
    def phase(self) -> Phase:
        return PHASES[self._array.item(at.TURN, at.PHASE)]

    @property
    def owners(self) -> tuple[int | None, ...]:
        """The seat that owns each territory, or None if it is unclaimed."""
        owners = self._row(at.OWNERS, len(self._rules.map.territories))
        if at.NONE in owners:
            return tuple(None if owner == at.NONE else owner for owner in owners)
        return owners

    @property
    def troops(self) -> tuple[int, ...]:
        return self._row(at.TROOPS, len(self._rules.map.territories))

    @property
    def reserves(self) -> tuple[int, ...]:
        """The troops that each seat has yet to place."""
        return self._row(at.RESERVES, self.players)

    @property
    def hands(self) -> tuple[tuple[int, ...], ...]:
        """Each seat's card ids. In a view, a card that the viewer cannot see is `HIDDEN`."""
        sizes = self._row(at.HAND_SIZES, self.players)
        return tuple([self._row(at.HANDS + seat, size) for seat, size in enumerate(sizes)])

    @property
    def cards(self) -> tuple[Card, ...]:
        """The card that each id stands for. This is public, and constant throughout a game."""
        count, names = self._array.item(at.TURN, at.CARDS), self._rules.map.pictures
        lands, pictures = self._row(at.CARD_LANDS, count), self._row(at.CARD_PICTURES, count)
        return tuple(
            Card(None if land == at.NONE else land, WILD_PICTURE if n == at.WILD else names[n])
            for land, n in zip(lands, pictures, strict=True)
        )

    @property
    def deck(self) -> tuple[int, ...]:
        """The ids that can be drawn, ascending. In a view, hidden cards are among them."""
        return tuple(self._array[at.IN_DECK].nonzero()[0].tolist())

    @property
    def sets_traded(self) -> int:
        return self._array.item(at.TURN, at.SETS_TRADED)

    @property
    def next_set_value(self) -> int:
        return rule_kernels.set_value(self._rules._array, self.sets_traded)

    @property
    def last_attack(self) -> tuple[int, int] | None:
        """The source and target of the game's latest roll."""
        source = self._array.item(at.TURN, at.LAST_SOURCE)
        return None if source == at.NONE else (source, self._array.item(at.TURN, at.LAST_TARGET))

    @property
    def conquered(self) -> bool:
        """Whether the mover has earned a card that is still to be drawn."""
        return bool(self._array.item(at.TURN, at.CONQUERED))

    @property
    def bonus_taken(self) -> int:
        """How much of `rules.territory_bonus_cap` the mover has used in this turn."""
        return self._array.item(at.TURN, at.BONUS_TAKEN)

    @property
    def winner(self) -> int | None:
        return self.mover if self.phase is Phase.OVER else None

    def income(self, seat: int) -> int:
        """Return the troops that the seat would receive for its territories and continents."""
        return int(play.income_of(self._rules._array, self._array, self._seat(seat)))

    def is_set(self, cards: Sequence[int]) -> bool:
        last = self._array.item(at.TURN, at.CARDS) - 1
        ids = [packing.check_number("cards", card, at.HIDDEN, last) for card in cards]
        return len(ids) == rule_kernels.SET_SIZE and rule_kernels.is_set(self._array, *ids)

    def actions(self, phase: Phase | None = None) -> list[Action]:
        """Return the legal actions in the toolkit's order, by default for the current phase."""
        return list(map(decode_action, self._action_codes(phase)))

    def outcomes(
        self, action: Action, rng: random.Random | None = None
    ) -> list[tuple[float, State]]:
        """Return each (probability, next state) of a legal action, the attacker's best first.

        An earned card is sampled from `rng`, not enumerated. Without one, the sample is fixed.
        """
        return self._outcomes(action, rng, self._after)

    def view(self, seat: int) -> State:
        """Return the state as `seat` sees it. `hidden_hands` hides the cards in other hands."""
        seat = self._seat(seat)
        if not self._rules.hidden_hands:
            return self
        array = self._array.copy()
        # Slots past the end of a hand keep old cards, so whole rows are wiped.
        for other, hand in enumerate(self.hands):
            if other != seat:
                array[at.IN_DECK, [card for card in hand if card != at.HIDDEN]] = 1
                array[at.HANDS + other] = at.HIDDEN
        return self._with_array(array)

    def replace(self, **changes: Any) -> State:
        """Return a copy with some of the constructor's arguments changed."""
        if unknown := [name for name in changes if name not in _FIELDS]:
            raise PositionError(f"a state has no {unknown[0]!r}: it has {', '.join(_FIELDS)}")
        return State(**dict(zip(_FIELDS, _field_values(self), strict=True)) | changes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and _field_values(self) == _field_values(other)

    def __hash__(self) -> int:
        return hash((self.owners, self.troops, self.mover, self.phase, self.reserves))

    def __repr__(self) -> str:
        held = [self.owners.count(seat) for seat in range(self.players)]
        return f"<State: seat {self.mover}, {self.phase.name}, territories {held}>"

    def _row(self, row: int, size: int) -> tuple[int, ...]:
        return tuple(self._array[row, :size].tolist())

    def _seat(self, seat: int) -> int:
        return int(packing.check_number("seat", seat, 0, self.players - 1))

    def _action_codes(self, phase: Phase | None) -> list[int]:
        rules, capacity = self._rules, _INITIAL_CAPACITY
        number = self._array.item(at.TURN, at.PHASE) if phase is None else Phase(phase).value
        while True:
            runs, codes = rules._action_buffer(), np.empty(capacity, np.int64)
            count = play.list_codes(rules._array, self._array, number, runs, codes)
            if count <= capacity:
                return list(codes[:count].tolist())
            capacity = count

    def _with_array(self, array: at.StateArray) -> State:
        state = object.__new__(State)
        state._rules, state._array = self._rules, array
        return state

    def _outcomes(
        self,
        action: Action,
        rng: random.Random | None,
        after: Callable[[Action, int, int, int], State],
    ) -> list[tuple[float, State]]:
        encode_action(action)
        rolls = action.phase == Phase.ATTACK and not action.is_pass
        draws = action.phase == Phase.ATTACK and not rolls and self.conquered
        best = after(action, 0, random_key(rng) if rng and draws else 0, 0)
        if not rolls:
            return [(1.0, best)]
        troops = self._array[at.TROOPS]
        ends = troops[action.source], troops[action.target]
        return [
            (chance, after(action, lost, 0, 0) if lost else best)
            for lost in range(dice.DEFENCE_DICE + 1)
            if (chance := dice.loss_chance(*ends, lost))
        ]

    def _after_unchecked(self, action: Action, losses: int, key: int, index: int) -> State:
        """Apply a possibly illegal action, in plain Python so that array bounds are checked."""
        apply = getattr(rule_kernels.apply, "py_func", rule_kernels.apply)
        array = self._array.copy()
        apply(self._rules._array, array, encode_action(action), losses, dice.nth_draw(key, index))
        return self._with_array(array)

    def _after(self, action: Action, losses: int, key: int, index: int) -> State:
        rules, array, code = self._rules, self._array.copy(), encode_action(action)
        if not play.step(rules._array, array, rules._action_buffer(), code, losses, key, index):
            raise IllegalMoveError(self._illegal_reason(decode_action(code)))
        return self._with_array(array)

    def _illegal_reason(self, action: Action) -> str:
        if self.phase is Phase.OVER:
            return "the game is over"
        prefix = f"seat {self.mover} cannot {action.describe(self._rules.map)}"
        if action.phase != self.phase:
            return f"{prefix}: the phase is {self.phase.name}, not {action.phase.name}"
        legal = self.actions()
        if not legal:
            return f"{prefix}: no action is legal"
        same_route = [each for each in legal if each[:3] == action[:3] and each.troops is not None]
        if same_route:
            return f"{prefix}: it may move {same_route[0].troops} to {same_route[-1].troops}"
        return f"{prefix}: {action} is not among the legal actions, such as {legal[0]}"


def random_key(rng: random.Random) -> int:
    """Draw a key for the kernels, using only `random()`, which is stable across Python versions."""
    return int(rng.random() * 2**dice.DRAW_BITS)
