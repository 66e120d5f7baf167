"""What Play and Watch share: a set-up form, a layout, and one background task."""

from __future__ import annotations

import re
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from html import escape
from typing import Any, ClassVar, Generic, TypeVar

from buckshot.common import shapes
from buckshot.common.errors import BuckshotError
from buckshot.draw import forms
from buckshot.draw.controls import Controls
from buckshot.draw.forms import text_button
from buckshot.draw.markup import div, text
from buckshot.draw.stage import Scene, stage_markup
from buckshot.draw.table import table_html, table_markup
from buckshot.draw.theme import standalone
from buckshot.knowledge.request import choose_opponent
from buckshot.model.events import Loaded
from buckshot.model.limits import Limits
from buckshot.model.position import Position
from buckshot.model.presets import MODE_NAMES
from buckshot.model.seats import Seat
from buckshot.play.record import Record
from buckshot.play.runs import empty_table
from buckshot.play.session import Session
from buckshot.play.setup import Setup
from buckshot.solver.searches import search_class
from buckshot.views.base.replay import read_pace
from buckshot.views.base.tasks import Runner
from buckshot.views.base.view import State, View, region, screen
from buckshot.views.ranking import COMPILING
from buckshot.views.rounds.setup_form import SetupForm

OnReview = Callable[[Record], None]
S = TypeVar("S", bound=Session)

# A beat of the stage lasts as long as the pace, up to this. At a faster pace than the shortest beat
# the stage is still, since its flashes would come too often.
_SHORTEST_BEAT, _LONGEST_BEAT = 0.4, 1.0


@dataclass(frozen=True)
class RoundOptions:
    """The settings that are not on the set-up form. `widgets.Play` describes them."""

    limits: Limits
    reloads: int | None = None
    pace: float = 1.0
    on_review: OnReview | None = None

    def __post_init__(self) -> None:
        read_pace(self.pace)
        if self.on_review is not None and not callable(self.on_review):
            raise BuckshotError(f"on_review is a function of a Record, not {self.on_review!r}")


class RoundView(View, Generic[S]):
    """Shows the set-up form, or a round.

    Attributes:
        position: The table that is shown, or None while the form is.
        record: The round with every seat's private events, or None until it is over.
        task: Opens the round and makes the solver's and the dealer's moves.
    """

    title: ClassVar[str]
    has_person: ClassVar[bool] = False

    def __init__(self, runner: Runner, setup: Setup, options: RoundOptions) -> None:
        super().__init__(runner)
        self.setup, self.options, self.task = setup, options, self.task_slot()
        self.record: Record | None = None
        self._session: S | None = None
        self._form, self._activity = SetupForm(setup, asks_seat=self.has_person), ""

    @property
    def position(self) -> Position | None:
        raise NotImplementedError

    @property
    def save_name(self) -> str | None:
        """The name of the round's file, if it has one."""
        return self._session.save_name if self._session else None

    def handle(self, name: str, *values: Any) -> None:
        if name == "set":
            self._form.set(*values)
        elif name == "review" and self.options.on_review and self._session and self._can_review:
            self._keep()
            self.options.on_review(self._session.record())

    def saved_state(self) -> State:
        return {"form": self._form.saved_state(), "round": self.save_name}

    def restore(self, state: State) -> None:
        """Restore the form. A subclass then opens the round."""
        self._form.restore(shapes.parse(state, {"form": dict, "round": (None, str)})["form"])

    def still(self) -> str:
        if (session := self._session) and (position := self._still_position):
            return table_html(position, session.rules, roles=_roles(session))
        rules = self.setup.rules
        note = text("bs-note", f"{self.title}: {MODE_NAMES[rules.mode]}, before the first load.")
        return standalone(note) + table_html(empty_table(rules, self.setup.seats), rules)

    @property
    def _still_position(self) -> Position | None:
        return self.position

    @property
    def _scene(self) -> Scene | None:
        """What the stage shows, or None while the form is shown."""
        raise NotImplementedError

    @property
    def _pace(self) -> float:
        return self.options.pace

    @property
    def _beat(self) -> float:
        return min(self._pace, _LONGEST_BEAT) if self._pace >= _SHORTEST_BEAT else 0

    def _scene_seconds(self) -> float:
        """Return the wait before the next move: the scene's animation, and then the pace."""
        return (self._scene.beats if self._scene else 0) * self._beat + self._pace

    @property
    def _can_review(self) -> bool:
        return self.record is not None

    @property
    def _status(self) -> str:
        return self._activity if self.task.busy else ""

    def _keep(self) -> None:
        """Save a round that was opened from Python, now that somebody is using it."""
        if self._session and self._session.save_name is None:
            self._session.keep()

    def _start(self, work: Coroutine[Any, Any, None], activity: str = "") -> None:
        """Replace the running task. Show `activity` until it ends or `_activity` is cleared."""
        setup = self.setup
        opponent = choose_opponent(setup.rules, setup.seats, setup.seat, setup.opponent)
        is_compiled = search_class(opponent).is_compiled()
        self._activity = activity and (activity if is_compiled else COMPILING)
        self.task.start(work)

    def _screen(self, top: str, *regions: str) -> str:
        classes, style, scene = f"bs-round bs-{self.title.lower()}", None, self._scene
        if scene and (beat := self._beat):
            classes += " bs-animated" + " bs-reloads" * isinstance(scene.sequel, Loaded)
            times = {"beat": 1, "result": scene.result_beat, "sequel": scene.sequel_beat}
            style = ";".join(f"--{name}:{beats * beat:g}s" for name, beats in times.items())
        return screen(
            classes,
            region("bs-round-top", top),
            *regions,
            style=style,
            data_stage=self.title,
            data_scene=len(scene.events) if scene else "",
        )

    def _form_screen(self, verb: str, below: str = "") -> str:
        start = text_button(verb, "start", classes="bs-primary", enabled=not self._status)
        row = div("bs-row", start, div("bs-note", escape(self._status), role="status"))
        errors = forms.error_list(self.errors)
        return self._screen(div("bs-card", self._form.markup(), row, errors, below))

    def _heading(self, session: S, *controls: str) -> str:
        rules, players = session.rules, session.players
        title = text("bs-round-title", MODE_NAMES[rules.mode])
        about = text("bs-note", f"{rules.preset} rules · {' v '.join(players)}")
        far = div("bs-row bs-far", *controls, text_button("New round", "new"))
        unsaved = div("bs-warning", escape(session.save_error or ""), role="alert")
        return div("bs-row", title, about, far) + unsaved + forms.error_list(self.errors)

    def _ending(self, result: str, seed: object, *buttons: str) -> str:
        words = div("bs-row", text("bs-result", result), text("bs-note", f"seed {seed}"))
        return div("", words, role="status") + div(
            "bs-row", self._review_button("Review"), *buttons
        )

    def _review_button(self, label: str) -> str:
        return text_button(label, "review", classes="bs-primary") if self.options.on_review else ""


def round_regions(
    session: Session,
    scene: Scene,
    panel: str,
    earlier_panel: str,
    log: str,
    controls: Controls | None = None,
) -> str:
    """Render a round. The earlier table and panel cover the new ones until the stage's result."""
    names, rules = session.names, session.rules
    named = names.you, names.dealer
    roles = {seat: role for seat, role in _roles(session).items() if seat not in named}
    table = table_markup(scene.position, rules, roles=roles, controls=controls, names=names)
    if scene.before:
        table += _cover(table_markup(scene.before, rules, roles=roles, names=names))
    cover = _cover(div("bs-card", earlier_panel)) if earlier_panel else ""
    return (
        region("bs-round-stage", stage_markup(scene, rules, names))
        + region("bs-round-table", table)
        + region("bs-round-panel", div("bs-card", panel), cover)
        + region("bs-round-log", div("bs-card", log))
    )


def _cover(markup: str) -> str:
    """Return a picture of some markup, which has no controls and which screen readers skip."""
    picture = re.sub(r' (?:data-message|aria-label|role)="[^"]*"', "", markup)
    return div("bs-cover", div("", picture, inert=True), aria_hidden="true")


def prompt(words: str) -> str:
    return div("bs-prompt", escape(words), role="status")


def _roles(session: Session) -> dict[Seat, str]:
    return dict(zip(Seat, session.players, strict=False))
