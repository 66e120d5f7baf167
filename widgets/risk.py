"""RISK's screens as notebook widgets."""

from __future__ import annotations

from collections.abc import Mapping

from buckshot.common.errors import BuckshotError
from buckshot.common.settings import named, whole
from buckshot.common.storage import PathLike
from buckshot.common.streams import Seed
from buckshot.common.usage import recorded
from buckshot.risk import Log, Rules, State, read_log
from buckshot.risk.session import PlayedBy
from buckshot.risk.views.play import PlayView
from buckshot.risk.views.replay import ReplayView
from buckshot.widgets.host import ViewWidget


class RiskPlay(ViewWidget[PlayView]):
    """A game of RISK. It opens on a set-up form, or on the game itself if `players` is given.

    Args:
        players: Each name, in seat order, with "person", a built-in agent's name, the path of an
            agent file, or an agent function.
        rules: By default the toolkit's.
        seed: By default one is drawn, and shown when the game is over.
        pace: Seconds before each step of an agent.
    """

    @recorded
    def __init__(
        self,
        players: Mapping[str, PlayedBy] | None = None,
        rules: Rules | None = None,
        *,
        seed: Seed | None = None,
        pace: float = 0.3,
    ) -> None:
        super().__init__(PlayView, players, rules, seed=seed, pace=pace)

    @classmethod
    def resume(
        cls, path: PathLike, players: Mapping[str, PlayedBy] | None = None, *, pace: float = 0.3
    ) -> RiskPlay:
        """Continue a saved game. `players` overrides who plays some of its seats, by name.

        Give it for each seat that was played by a function, or by a file that has moved.
        """
        widget = cls(pace=pace)
        with widget.view.runner.updating():
            widget.view.resume(path, players or {})
        return widget

    @property
    def state(self) -> State | None:
        """The game as the screen shows it, or None while the form is shown."""
        return self.view.snapshot.state if self.view.session else None

    @property
    def log(self) -> Log | None:
        """The whole game, with every hand visible, once it is over."""
        session = self.view.session
        return session.log() if session and session.is_over else None

    def save(self, path: PathLike) -> None:
        """Write the game so far, for `resume`."""
        if self.view.session is None:
            raise BuckshotError("there is no game to save yet")
        with self.view.runner.lock:
            self.view.session.saved().save(path)

    def wait(self) -> None:
        """Return once a person is to move, an agent has failed or the game is over."""
        self.view.runner.wait()

    def __repr__(self) -> str:
        return f"<RiskPlay: {' v '.join(self.view.snapshot.names)}>"


class RiskReplay(ViewWidget[ReplayView]):
    """Steps through a log, or the log file at a path. `pace` is in seconds per action."""

    @recorded
    def __init__(self, log: Log | PathLike, *, pace: float = 0.25) -> None:
        game = log if isinstance(log, Log) else read_log(log)
        super().__init__(ReplayView, game, pace=pace)

    @property
    def index(self) -> int:
        """The number of actions played so far. It can be set."""
        return self.view.controls.index

    @index.setter
    def index(self, index: int) -> None:
        with self.view.runner.updating():
            self.view.controls.go(named("index", whole(0, len(self.view.log.actions)), index))

    @property
    def state(self) -> State:
        return self.view.state

    def __repr__(self) -> str:
        return f"<RiskReplay: {' v '.join(self.view.log.names)}, {self.view.ending}>"
