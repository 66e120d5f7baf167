"""An interactive game of RISK between any mix of people and agents."""

from __future__ import annotations

import contextlib
import secrets
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from buckshot.common.errors import BuckshotError, FileFormatError, IllegalMoveError, RulesError
from buckshot.common.settings import named, whole
from buckshot.common.storage import PathLike
from buckshot.common.streams import Seed, stream
from buckshot.risk.actions import Action, Phase
from buckshot.risk.agents import Agent
from buckshot.risk.game import Game
from buckshot.risk.journal import JournalEntry
from buckshot.risk.kernels.rules import SET_SIZE
from buckshot.risk.logs import Log
from buckshot.risk.matches.loading import AgentSource, resolve, running_agent
from buckshot.risk.rules import Rules
from buckshot.risk.saves import FUNCTION, PERSON, SavedGame
from buckshot.risk.state import State

# "person", a built-in agent's name, an agent file or a function.
PlayedBy = AgentSource

_MAX_NAME_LENGTH = 40
_RECENT_ENTRIES = 40
_PLACING_PHASES = (Phase.SET_UP, Phase.TRADE, Phase.PLACE)


@dataclass(frozen=True)
class Snapshot:
    """What the screen may show. With hidden hands, it includes at most one person's hand.

    Attributes:
        actions: The legal actions, if a person is to move and may be shown them.
        viewer: The seat whose hand is shown.
        can_reveal: The mover's hand is hidden, because several people share the screen.
        journal: The latest entries as (seat, description), oldest first.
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

    People have no time limit, and their forced actions are played automatically. Not thread-safe.
    """

    def __init__(
        self, players: Mapping[str, PlayedBy], rules: Rules | None = None, seed: Seed | None = None
    ) -> None:
        self._played_by = _read_players(players)
        self.names = tuple(players)
        self._game = Game(rules, len(players), seed=secrets.randbits(48) if seed is None else seed)
        self._journal: list[JournalEntry] = []
        self._queued: dict[int, list[Action]] = defaultdict(list)
        self._revealed = False
        self._agents: dict[int, Agent] = {}
        self._running = contextlib.ExitStack()

    @classmethod
    def resume(cls, path: PathLike, players: Mapping[str, PlayedBy] | None = None) -> Session:
        """Load a saved game. `players` overrides who plays some of its seats, by name."""
        saved = SavedGame.load(path)
        seats = {**saved.players, **(players or {})}
        if unknown := [name for name in seats if name not in saved.players]:
            raise RulesError(f"{path} has no player {unknown[0]!r}: {', '.join(saved.players)}")
        if absent := [name for name, played_by in seats.items() if played_by == FUNCTION]:
            raise FileFormatError(
                f"{absent[0]} was played by a function, which a file cannot hold: "
                f"use RiskPlay.resume(path, {{{absent[0]!r}: agent}})"
            )
        session = cls(seats, saved.rules, saved.seed)
        for number, action in enumerate(saved.actions, 1):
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
        return not self.is_over and self._played_by[self._game.state.mover] != PERSON

    def saved(self) -> SavedGame:
        seats = zip(self.names, self._played_by, strict=True)
        players = {name: by if isinstance(by, str) else FUNCTION for name, by in seats}
        return SavedGame(self._game.rules, players, self._game.seed, self._game.history)

    def log(self) -> Log:
        """Return the game's log, which shows every hand."""
        return Log.of(self._game, self.names)

    def snapshot(self) -> Snapshot:
        state, viewer = self._game.state, self._viewer()
        is_persons_move = not self.is_over and not self.agent_to_move
        is_hidden = is_persons_move and viewer != state.mover
        shows_actions = is_persons_move and not (is_hidden and state.phase is Phase.TRADE)
        latest = self._journal[-1].action if self._journal else Action(state.phase)
        return Snapshot(
            # Taking two different seats' views in turn hides every hand.
            state=state.view(0).view(1) if viewer is None else state.view(viewer),
            names=self.names,
            actions=tuple(state.actions()) if shows_actions else (),
            viewer=viewer,
            can_reveal=is_hidden,
            is_persons_move=is_persons_move,
            journal=tuple((entry.seat, entry.describe(self.names)) for entry in self._journal),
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

    def advance(self) -> None:
        """Play one action of the agent to move. If the agent fails, the game is unchanged."""
        if not self.agent_to_move:
            raise IllegalMoveError("no agent is to move")
        game, seat = self._game, self._game.state.mover
        # One stream per action, so that saving and resuming does not change the game.
        rng = stream(game.seed, "risk sitting", len(game.history))
        try:
            self._apply(self._agent(seat)(game.state.view(seat), rng))
        except Exception as error:
            reason = error if isinstance(error, BuckshotError) else repr(error)
            raise BuckshotError(f"{self.names[seat]} failed: {reason}") from error
        self._play_forced_actions()

    def advance_step(self) -> None:
        """Play one displayed step for the agents: a roll, a move, or a run of placements."""
        phase = self._game.state.phase
        self.advance()
        while (
            self.agent_to_move
            and phase in _PLACING_PHASES
            and self._game.state.phase in _PLACING_PHASES
        ):
            self.advance()

    def hand_over(self, played_by: PlayedBy) -> None:
        """Give the mover's seat to another player, for example after its agent has failed."""
        seat = self._game.state.mover
        self._played_by[seat] = _read_played_by(played_by)
        self._agents.pop(seat, None)
        self._play_forced_actions()

    def close(self) -> None:
        """End the processes of agent files."""
        self._agents.clear()
        self._running.close()

    def _agent(self, seat: int) -> Agent:
        if seat not in self._agents:
            running = running_agent(self._played_by[seat], names=self.names)
            self._agents[seat] = self._running.enter_context(running)
        return self._agents[seat]

    def _people(self) -> list[int]:
        return [seat for seat, played_by in enumerate(self._played_by) if played_by == PERSON]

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
        if self._journal and self._journal[-1].is_continued_by(entry):
            earlier = self._journal.pop()
            entry = earlier._replace(after=entry.after, times=earlier.times + 1)
        self._journal = [*self._journal[1 - _RECENT_ENTRIES :], entry]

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


def _read_players(players: Mapping[str, PlayedBy]) -> list[str | Agent]:
    if not isinstance(players, Mapping):
        example = '{"Ann": "person", "Bot": "attacker"}'
        raise RulesError(f"players: expected names and players, as in {example}, not {players!r}")
    for name in players:
        if not (isinstance(name, str) and name.strip() and name.isprintable()):
            raise RulesError(f"a player needs a name of printable text, not {name!r}")
        if len(name) > _MAX_NAME_LENGTH:
            raise RulesError(f"the name {name:.20}... is over {_MAX_NAME_LENGTH} characters long")
    return [_read_played_by(played_by) for played_by in players.values()]


def _read_played_by(played_by: PlayedBy) -> str | Agent:
    found = PERSON if played_by == PERSON else resolve(played_by)
    return str(found) if isinstance(found, Path) else found
