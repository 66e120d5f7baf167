"""An interactive game of RISK between any mix of people and agents."""

from __future__ import annotations

import secrets
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from buckshot.common.errors import BuckshotError, FileFormatError, IllegalMoveError, RulesError
from buckshot.common.settings import named, whole
from buckshot.common.storage import PathLike
from buckshot.common.streams import Seed, stream
from buckshot.risk.actions import Action, Phase
from buckshot.risk.agents import AGENTS, Agent
from buckshot.risk.game import Game
from buckshot.risk.journal import JournalEntry
from buckshot.risk.kernels.rules import SET_SIZE
from buckshot.risk.logs import Log
from buckshot.risk.matches.file_agent import FileAgent
from buckshot.risk.matches.loading import CLOCK_SECONDS, AgentSource, resolve
from buckshot.risk.rules import Rules
from buckshot.risk.saves import FUNCTION, PERSON, SavedGame
from buckshot.risk.state import State

# "person", a built-in agent's name, an agent file or a function.
PlayedBy = AgentSource

_MAX_NAME_LENGTH = 40


class Turn(NamedTuple):
    seat: int
    phase: Phase


@dataclass(frozen=True)
class Snapshot:
    """What the screen may show. With hidden hands, it includes at most one person's hand.

    Attributes:
        actions: The legal actions, if a person is to move and may be shown them.
        viewer: The seat whose hand is shown.
        can_reveal: The mover's hand is hidden, because several people share the screen.
        journal: Every entry as (seat, description), oldest first.
        latest: The source and target of the latest action.
        seed: None until the game is over, since it would predict the dice.
    """

    state: State
    names: tuple[str, ...]
    actions: tuple[Action, ...]
    viewer: int | None
    can_reveal: bool
    is_persons_move: bool
    journal: tuple[tuple[int, str], ...]
    latest: tuple[int | None, int | None]
    seed: Seed | None


class Session:
    """A game with its players. `players` maps each name, in seat order, to who plays it.

    People have no time limit, and their forced actions are played automatically. Only the
    function from `ask_agent` may run on another thread.

    Attributes:
        players: Who plays each seat, by name. An agent file is given by its full path.
    """

    def __init__(
        self, players: Mapping[str, PlayedBy], rules: Rules | None = None, seed: Seed | None = None
    ) -> None:
        self.players = _read_players(players)
        self.names = tuple(players)
        self._game = Game(rules, len(players), seed=secrets.randbits(48) if seed is None else seed)
        self._journal: list[tuple[int, str]] = []
        self._last_entry: JournalEntry | None = None
        self._queued: dict[int, list[Action]] = defaultdict(list)
        self._revealed = False
        self._file_agents: dict[int, FileAgent] = {}

    @classmethod
    def resume(cls, path: PathLike, changes: Mapping[str, PlayedBy] | None = None) -> Session:
        """Replay a saved game, giving the seats named in `changes` to other players.

        The agents that the file names are not checked, since they may be gone: see `seat`.
        """
        record = SavedGame.load(path)
        session = cls(dict.fromkeys(record.players, PERSON), record.rules, record.seed)
        session.players = {**record.players, **session._read_changes(changes or {})}
        for number, action in enumerate(record.actions, 1):
            try:
                session._apply(action)
            except IllegalMoveError as error:
                raise FileFormatError(f"{path}: action {number} is illegal: {error}") from None
        session._play_forced_actions()
        return session

    @property
    def is_over(self) -> bool:
        return self._game.is_over

    @property
    def agent_to_move(self) -> bool:
        return not self.is_over and self._game.state.mover not in self._people()

    @property
    def turn(self) -> Turn:
        return Turn(self._game.state.mover, self._game.state.phase)

    def saved(self) -> SavedGame:
        players = {
            name: by if isinstance(by, str) else FUNCTION for name, by in self.players.items()
        }
        return SavedGame(self._game.rules, players, self._game.seed, self._game.history)

    def log(self) -> Log:
        """Return the game's log, which shows every hand."""
        return Log.of(self._game, self.names)

    def snapshot(self) -> Snapshot:
        state, viewer = self._game.state, self._viewer()
        is_persons_move = not self.is_over and not self.agent_to_move
        is_hidden = is_persons_move and viewer != state.mover
        shows_actions = is_persons_move and not (is_hidden and state.phase is Phase.TRADE)
        latest = self._last_entry.action if self._last_entry else Action(state.phase)
        return Snapshot(
            # Taking two different seats' views in turn hides every hand.
            state=state.view(0).view(1) if viewer is None else state.view(viewer),
            names=self.names,
            actions=tuple(state.actions()) if shows_actions else (),
            viewer=viewer,
            can_reveal=is_hidden,
            is_persons_move=is_persons_move,
            journal=tuple(self._journal),
            latest=(latest.source, latest.target),
            seed=self._game.seed if self.is_over else None,
        )

    def reveal(self) -> None:
        """Show the hand of the person to move, until the turn passes."""
        self._require_person()
        self._revealed = True

    def play(self, action: Action) -> None:
        """Play an action for the person to move."""
        self._require_person()
        self._apply(action)
        self._play_forced_actions()

    def place(self, territory: int, troops: int) -> None:
        """Place several troops. During set-up they are queued, and placed one per round."""
        state = self._require_person()
        troops = named("troops", whole(1, max(state.reserves[state.mover], 1)), troops)
        if state.phase not in (Phase.SET_UP, Phase.PLACE):
            raise IllegalMoveError("no troops can be placed now")
        action = Action(state.phase, target=territory)
        self._apply(action)
        self._queued[state.mover] = [action] * (troops - 1)
        self._play_forced_actions()

    def fight(self, source: int, target: int) -> None:
        """Attack repeatedly, until the target is conquered or no attacker is left."""
        self._require_person()
        attack = Action(Phase.ATTACK, source, target)
        self._apply(attack)
        while attack in self._game.state.actions():
            self._apply(attack)
        self._play_forced_actions()

    def ask_agent(self) -> Callable[[], Action]:
        """Return a function that waits for the agent's choice, which `play_for_agent` then plays.

        It does not touch the game, so it can be abandoned if the agent hangs.
        """
        if not self.agent_to_move:
            raise IllegalMoveError("no agent is to move")
        game, seat = self._game, self._game.state.mover
        agent, view = self._agent(seat), game.state.view(seat)
        # One stream per action, so that saving and resuming does not change the game.
        rng = stream(game.seed, "risk sitting", len(game.history))
        return lambda: agent(view, rng)

    def play_for_agent(self, action: Action) -> None:
        self._apply(action)
        self._play_forced_actions()

    def seat(self, changes: Mapping[str, PlayedBy]) -> None:
        """Give the named seats to other players. Raise unless every seat can then be played."""
        self.players = self._read_changes({**self.players, **changes})
        self._revealed = False
        self.close()
        self._play_forced_actions()

    def close(self) -> None:
        """End the processes of agent files, even in mid-move. Their next moves start new ones."""
        while self._file_agents:
            self._file_agents.popitem()[1].stop()

    def _read_changes(self, changes: Mapping[str, PlayedBy]) -> dict[str, str | Agent]:
        if unknown := [name for name in changes if name not in self.names]:
            raise RulesError(f"the game has no player {unknown[0]!r}: {', '.join(self.names)}")
        return _read_players(changes)

    def _agent(self, seat: int) -> Agent:
        played_by = self.players[self.names[seat]]
        if not isinstance(played_by, str):
            return played_by
        if played_by in AGENTS:
            return AGENTS[played_by]
        if seat not in self._file_agents:
            self._file_agents[seat] = FileAgent(Path(played_by), None, CLOCK_SECONDS)
            self._file_agents[seat].new_game(self.names)
        return self._file_agents[seat]

    def _people(self) -> list[int]:
        return [seat for seat, by in enumerate(self.players.values()) if by == PERSON]

    def _screen_is_shared(self) -> bool:
        return self._game.rules.hidden_hands and len(self._people()) > 1

    def _viewer(self) -> int | None:
        people, mover = self._people(), self._game.state.mover
        if len(people) == 1:
            return people[0]
        is_shown = self._revealed or not self._screen_is_shared()
        return mover if mover in people and is_shown else None

    def _require_person(self) -> State:
        if self.agent_to_move:
            raise IllegalMoveError(f"it is the turn of {self.names[self._game.state.mover]}")
        return self._game.state

    def _apply(self, action: Action) -> None:
        before = self._game.state
        entry = JournalEntry(before, action, self._game.play(action))
        if entry.after.mover != before.mover:
            self._revealed = False
        # Not journalled, since it could reveal whether the seat holds a set.
        if action.phase == Phase.TRADE and action.is_pass:
            return
        entry = entry._replace(action=self._game.history[-1])
        if (earlier := self._last_entry) and earlier.is_continued_by(entry):
            self._journal.pop()
            entry = earlier._replace(after=entry.after, times=earlier.times + 1)
        self._last_entry = entry
        self._journal.append((entry.seat, entry.describe(self.names)))

    def _play_forced_actions(self) -> None:
        while not self.is_over and not self.agent_to_move and (action := self._forced_action()):
            self._apply(action)

    def _forced_action(self) -> Action | None:
        """Return the mover's next queued action, or its only legal one, or else None."""
        state = self._game.state
        if queued := self._queued[state.mover]:
            return queued.pop()
        if state.phase is Phase.TRADE:
            # Skipping the step would tell the others at this screen that the hand holds no set.
            if self._screen_is_shared() and len(state.hands[state.mover]) >= SET_SIZE:
                return None
        elif state.phase is not Phase.OCCUPY:
            return None
        actions = state.actions()
        return actions[0] if len(actions) == 1 else None


def _read_players(players: Mapping[str, PlayedBy]) -> dict[str, str | Agent]:
    if not isinstance(players, Mapping):
        example = '{"Ann": "person", "Bot": "attacker"}'
        raise RulesError(f"players: expected names and players, as in {example}, not {players!r}")
    for name in players:
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise RulesError(f"a player needs a name of printable text, not {name!r}")
        if len(name) > _MAX_NAME_LENGTH:
            raise RulesError(f"the name {name:.20}... is over {_MAX_NAME_LENGTH} characters long")
    return {name: _read_played_by(name, played_by) for name, played_by in players.items()}


def _read_played_by(name: str, played_by: PlayedBy) -> str | Agent:
    if played_by == FUNCTION:
        raise FileFormatError(
            f"{name} was played by a function, which a file cannot hold: give the seat a player"
        )
    try:
        found = PERSON if played_by == PERSON else resolve(played_by)
    except BuckshotError as error:
        raise type(error)(f"{name} cannot play: {error}") from None
    return str(found) if isinstance(found, Path) else found
