"""Reads and writes games in the toolkit's log format, described in docs/reference/formats.md."""

from __future__ import annotations

import dataclasses
import itertools
import json
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple
from urllib.parse import quote

from buckshot.common import storage
from buckshot.common.errors import BuckshotError, FileFormatError
from buckshot.risk.actions import Action, Phase
from buckshot.risk.game import Game
from buckshot.risk.kernels.rules import FULL_HAND
from buckshot.risk.rules import Rules
from buckshot.risk.state import State
from buckshot.risk.toolkit import grammar
from buckshot.risk.toolkit.bridge import TURN_TYPES, Bridge, state_key
from buckshot.risk.toolkit.classes import RiskAction, RiskBoard, RiskState

GAME_END, ACTION_LIMIT, TIME_OUT = "Game End", "Action Limit Reached", "Time Out"

_VERSION = 1
_MAX_BYTES = 64 * storage.MEGABYTE
_MAX_LINE_LENGTH = 1_000_000
_END = (0, "")
_BOARD_FIELDS = 8
_SCORE = r"(\d+(?:\.\d+)?)"


class LogResult(NamedTuple):
    """How a game ended, with `scores` in seat order. Every forfeit has the reason `TIME_OUT`."""

    scores: tuple[float, ...]
    reason: str
    turns: int

    @property
    def forfeited_by(self) -> int | None:
        """The seat that crashed, played illegally or ran out of time, if one did."""
        return self.scores.index(min(self.scores)) if self.reason == TIME_OUT else None


@dataclass(frozen=True, repr=False)
class Log:
    """A whole game: `actions[i]` leads from `states[i]` to `states[i + 1]`."""

    names: tuple[str, ...]
    states: tuple[State, ...]
    actions: tuple[Action, ...]
    result: LogResult

    @property
    def rules(self) -> Rules:
        return self.states[0].rules

    @classmethod
    def of(cls, game: Game, names: Sequence[str], *, forfeited: bool = False) -> Log:
        """Return a game's log. An unfinished one hit the action limit, unless `forfeited`."""
        if len(names) != game.players or not all(isinstance(name, str) for name in names):
            raise BuckshotError(f"expected a name for each of {game.players} seats, not {names!r}")
        replay = Game(game.rules, game.players, seed=game.seed)
        states = (replay.state, *map(replay.play, game.history))
        scores = scores_of(game.players, game.state.winner, game.state.mover if forfeited else None)
        reason = GAME_END if game.is_over else TIME_OUT if forfeited else ACTION_LIMIT
        turns = len(list(itertools.groupby(state.mover for state in states[:-1])))
        result = LogResult(tuple(round(score, 2) for score in scores), reason, turns)
        return cls(tuple(names), states, game.history, result)

    def __repr__(self) -> str:
        seat = self.result.forfeited_by
        ending = self.result.reason if seat is None else f"{self.names[seat]!r} forfeited"
        return f"<Log of {list(self.names)}: {len(self.actions)} actions, {ending}>"


def scores_of(players: int, winner: int | None, offender: int | None) -> tuple[float, ...]:
    """Return each seat's share of the game's one point."""
    sharing = [seat for seat in range(players) if seat != offender] if winner is None else [winner]
    return tuple((seat in sharing) / len(sharing) for seat in range(players))


def write_log(path: storage.PathLike, log: Log) -> None:
    """Write a log, in a form that the toolkit's viewer can also open."""
    bridge = Bridge(log.rules, log.states[0].cards, log.names)
    lines = [bridge.board.to_string() + _rules_field(log.rules)]
    for state, action in itertools.zip_longest(log.states, bridge.toolkit_actions(log.actions)):
        lines.append(bridge.toolkit_state(state).to_string())
        lines.append(action.to_string() if action else _result_line(log))
    storage.write_text(path, "\n".join(lines) + "\n")


def read_log(path: storage.PathLike, *, check: bool = True) -> Log:
    """Read a log, or raise a `FileFormatError` that names the invalid line.

    Every action must be legal, and lead to the next state. Without `check`, states are read as
    written, for logs from a program that allowed illegal actions.
    """
    lines = _nonblank_lines(storage.read_text(path, limit=_MAX_BYTES))
    first = next(lines, None)
    if first is None:
        raise FileFormatError(f"{path} is empty")
    if not first[1].startswith("RISKBOARD|"):
        raise FileFormatError(f"{path} is not a RISK log: line {first[0]} is not a RISKBOARD")
    parser = _LogParser(check)
    for (number, line), following in itertools.pairwise(itertools.chain([first], lines, [_END])):
        if following is _END and not line.startswith("RISKRESULT") and parser.log is None:
            raise FileFormatError(
                f"{path} is cut off at line {number}: it ends before its RISKRESULT"
            )
        with storage.prefixed_errors(f"{path}, line {number}"):
            parser.read(line)
    assert parser.log is not None
    return parser.log


def _nonblank_lines(text: str) -> Iterator[tuple[int, str]]:
    """Yield the number and text of each line that is not blank."""
    number, offset = 1, 0
    for found in re.finditer(r"\S.*", text):
        number, offset = number + text.count("\n", offset, found.start()), found.end()
        yield number, found[0].rstrip()


class _LogParser:
    """Parses a log one line at a time. `log` is set once the result line has been read."""

    def __init__(self, check: bool) -> None:
        self.log: Log | None = None
        self._check = check
        self._board = RiskBoard()
        self._states: list[State] = []
        self._actions: list[Action] = []
        self._outcomes: list[State] = []

    def read(self, line: str) -> None:
        if self.log is not None:
            raise ValueError("nothing may follow the RISKRESULT")
        if len(line) > _MAX_LINE_LENGTH:
            raise ValueError(f"it is longer than the limit of {_MAX_LINE_LENGTH:,} characters")
        if not self._board.territories:
            self._read_board(line)
        elif len(self._states) == len(self._actions):
            self._read_state(line)
        elif line.startswith("RISKRESULT|"):
            names = tuple(player.name for player in self._board.players)
            result = _read_result(line, names, self._states[-1].mover)
            if self._check:
                _check_result(result, self._states[-1])
            self.log = Log(names, tuple(self._states), tuple(self._actions), result)
        else:
            self._read_action(line)

    def _read_board(self, line: str) -> None:
        fields = grammar.split(line, "|")
        has_rules = len(fields) == _BOARD_FIELDS + 1
        rules = _read_rules(fields.pop()) if has_rules else {}
        self._board.from_string("|".join(fields))
        bridge = Bridge.of(self._board, **rules)
        opening = Game(bridge.rules, len(self._board.players), seed=0).state
        opening.replace(cards=bridge.cards, deck=None)

    def _read_action(self, line: str) -> None:
        written = RiskAction("", None, None, None)
        written.from_string(line)
        self._actions.append(Bridge.of(self._board).engine_action(written))
        self._find_outcomes()

    def _find_outcomes(self) -> None:
        if self._check and self._actions:
            self._outcomes = [state for _, state in self._states[-1].outcomes(self._actions[-1])]

    def _read_state(self, line: str) -> None:
        written = RiskState([], [], [], 0, "", 0, None, None, [], self._board)
        written.from_string(line, self._board)
        if [each.name for each in written.players] != [each.name for each in self._board.players]:
            raise ValueError("its players are not those of the RISKBOARD")
        if _offers_extra_trade(written) and not Bridge.of(self._board).rules.extra_trade:
            self._allow_extra_trade()
        bridge = Bridge.of(self._board)
        if not self._outcomes:
            self._states.append(bridge.engine_state(written))
            return
        for outcome in self._outcomes:
            state = self._with_card_drawn(outcome, written)
            if state_key(bridge.toolkit_state(state)) == state_key(written):
                self._states.append(state)
                return
        action = self._actions[-1].describe(bridge.rules.map)
        raise ValueError(f"this state cannot follow from the action before it ({action})")

    def _allow_extra_trade(self) -> None:
        """Switch the whole game to `extra_trade`, which a log may follow without saying so."""
        bridge = Bridge.of(self._board)
        rules = bridge.rules.replace(extra_trade=True)
        self._board = Bridge(rules, bridge.cards, [each.name for each in self._board.players]).board
        self._states = [state.replace(rules=rules) for state in self._states]
        self._find_outcomes()

    def _with_card_drawn(self, outcome: State, written: RiskState) -> State:
        """Return `outcome` with its randomly drawn card replaced by the one in the log."""
        mover, before = outcome.mover, self._states[-1]
        hands, hand = list(outcome.hands), written.players[mover].cards
        if outcome.phase is not Phase.FORTIFY or hands[mover] == before.hands[mover] or not hand:
            return outcome
        sampled, drawn = hands[mover][-1], hand[-1]
        hands[mover] = (*before.hands[mover], drawn)
        deck = {*outcome.deck, sampled}
        if drawn not in deck:
            raise ValueError(f"card {drawn} is not in the deck")
        return outcome.replace(hands=hands, deck=deck - {drawn} if before.rules.real_deck else deck)


def _offers_extra_trade(state: RiskState) -> bool:
    """Return whether a seat that has conquered is still trading, with less than a full hand."""
    return state.turn_type == TURN_TYPES[Phase.TRADE] and any(
        player.conquered_territory and len(player.cards) < FULL_HAND for player in state.players
    )


def _rules_field(rules: Rules) -> str:
    """Return an extra field for the board line if the rules are not the toolkit's own."""
    if rules == Rules.toolkit(map=rules.map):
        return ""
    # The toolkit's viewer skips the board line, so the extra field does not break it.
    fields = {name: value for name, value in rules.to_dict().items() if name != "map"}
    return "|" + json.dumps({"version": _VERSION, **fields})


def _read_rules(text: str) -> dict[str, Any]:
    fields: dict[str, Any] = grammar.value(text, "the rules", dict)
    if fields.pop("version", None) != _VERSION:
        raise ValueError(f"its rules are not in version {_VERSION}: upgrade buckshot-workbench")
    if unknown := set(fields) - ({each.name for each in dataclasses.fields(Rules)} - {"map"}):
        raise ValueError(f"unknown rule {min(unknown)!r:.80}")
    return fields


def _escape_name(name: str) -> str:
    """Percent-encode the delimiters in a name, since the result line has no quoting."""
    return "".join(
        quote(letter, errors="replace") if letter in "|,%" or not letter.isprintable() else letter
        for letter in name
    )


def _mover_first(players: int, mover: int) -> list[int]:
    return sorted(range(players), key=lambda seat: seat != mover)


def _result_line(log: Log) -> str:
    scores, reason, turns = log.result
    seats = _mover_first(len(log.names), log.states[-1].mover)
    entries = [f"{_escape_name(log.names[seat])},{scores[seat]:g}" for seat in seats]
    return "|".join(["RISKRESULT", *entries, reason, f"Turn Count = {turns}"])


def _read_result(line: str, names: tuple[str, ...], mover: int) -> LogResult:
    reasons = "|".join((GAME_END, ACTION_LIMIT, TIME_OUT))
    found = re.fullmatch(rf"RISKRESULT(\|.*)\|({reasons})\|Turn Count = (\d{{1,9}})", line)
    if found is None:
        raise ValueError("the RISKRESULT is cut off or garbled: it ends in a reason and turn count")
    entries, scores = found[1], {}
    # Match known names instead of splitting: the toolkit's may contain delimiters, or repeat.
    while entries:
        for seat in (seat for seat in _mover_first(len(names), mover) if seat not in scores):
            spellings = "|".join(map(re.escape, (_escape_name(names[seat]), names[seat])))
            if entry := re.match(rf"\|(?:{spellings}),{_SCORE}(?=\||$)", entries):
                scores[seat], entries = float(entry[1]), entries[entry.end() :]
                break
        else:
            raise ValueError(f"expected a player's name and score, not {entries[1:41]!r}")
    if len(scores) < len(names):
        raise ValueError(f"it scores {len(scores)} of the {len(names)} players")
    return LogResult(tuple(scores[seat] for seat in sorted(scores)), found[2], int(found[3]))


def _check_result(result: LogResult, last: State) -> None:
    if result.reason != GAME_END:
        return
    if last.winner is None:
        raise ValueError(f"it says {GAME_END!r}, but nobody has won: lines are missing")
    if not math.isclose(result.scores[last.winner], 1):
        raise ValueError("its scores do not match the last state's winner")
