"""How much each rule changes the win chance in one position, computed in the background."""

from __future__ import annotations

from collections.abc import Mapping
from html import escape
from typing import Any

from buckshot.analysis.sensitivity.results import Sensitivity
from buckshot.analysis.sensitivity.running import sensitivity
from buckshot.common.errors import BuckshotError
from buckshot.draw import forms
from buckshot.draw.forms import Action
from buckshot.draw.markup import div, tag, text
from buckshot.draw.sensitivity import effects_markup, sensitivity_chart
from buckshot.draw.theme import standalone
from buckshot.knowledge.request import Request
from buckshot.model.items import HAND_SIZE, Item
from buckshot.model.limits import PLAYER_LIMITS
from buckshot.model.rules import Rules
from buckshot.views.base.tasks import Runner, call
from buckshot.views.base.view import View, chart, region, screen
from buckshot.views.rule_names import rule_label

ROUNDS = (100, 400, 2000)
PLAYED_NODE_LIMIT = 30_000
_PLAYERS = {"no": "unadapted", "yes": "refitted to each rule (slow)"}

# The eight rule options except `items_per_load`, and then the other assumed rules.
_VALUES: dict[str, list[Any]] = {
    "reload_turn": ["p1", "keep", "dealer"],
    "saw_survives": [True, False],
    "clear_cuffs": [True, False],
    "item_limit": [4, 8],
    "med_success": [0.25, 0.5, 0.75],
    "med_heal": [1, 2],
    "heal_floor": [1, 2],
    "drift_exempt_item": ["saw", "beer"],
    "deal_order": ["seat", "random"],
}


class SensitivityView(View):
    """Tries rule changes on a request: all of them singly, or one rule or two from the menus.

    `changes`, `rounds` and `seed` are as for `sensitivity`. With no changes it has a default list.
    """

    def __init__(
        self,
        runner: Runner,
        request: Request,
        changes: Mapping[str, Any] | None = None,
        *,
        rounds: int,
        seed: int,
    ) -> None:
        super().__init__(runner)
        self.request, self._changes, self._rounds, self._seed = request, changes, rounds, seed
        self._chosen, self._refits = {"across": "", "down": ""}, False
        self._job = self.task_slot()
        self._outcome: Sensitivity | Exception | None = None

    def start(self) -> None:
        self.stop()
        self._job.start(self._run(self._arguments()))

    def stop(self) -> None:
        """Cancel any work, and clear the result."""
        self._job.cancel()
        self._outcome, self.errors = None, ()

    def set_request(self, request: Request) -> None:
        self.request = request
        self._choose(*self._chosen.values())
        self.stop()

    def wait(self) -> Sensitivity | None:
        """Wait for the job and return its result, or raise its error. None if there was no job."""
        self._job.wait()
        if isinstance(outcome := self._outcome, Exception):
            raise outcome
        return outcome

    def handle(self, name: str, *values: Any) -> None:
        if name == "start":
            self.start()
            return
        if name == "rounds":
            self._rounds = int(values[0])
        elif name == "refit":
            self._refits = values[0] == "yes"
        elif name in self._chosen:
            self._choose(*(self._chosen | {name: values[0]}).values())
        self.stop()

    def show_error(self, error: Exception) -> None:
        self._outcome = error
        is_refusal = isinstance(error, BuckshotError)
        super().show_error(error if is_refusal else BuckshotError(f"Pricing failed: {error}"))

    def markup(self) -> str:
        if self._job.busy:
            stop = Action("Stop pricing", ("stop",))
            controls = forms.progress_row("Pricing", *self._job.progress, stop)
        else:
            controls = self._menus()
        figure, numbers = None, forms.error_list(self.errors)
        if isinstance(self._outcome, Sensitivity):
            figure = sensitivity_chart(self._outcome)
            numbers = forms.details("The numbers", effects_markup(self._outcome))
        return screen(
            "bs-sensitivity",
            region("bs-sensitivity-controls", controls),
            chart("bs-sensitivity-chart", figure),
            region("bs-sensitivity-numbers", numbers),
        )

    def still(self) -> str:
        title = tag("b", "", "What each rule is worth in ") + escape(str(self.request.position))
        body = div("bs-note", "Not priced. Press the button in a running notebook.")
        if isinstance(self._outcome, Sensitivity):
            body = effects_markup(self._outcome)
        return standalone(div("", title) + body)

    async def _run(self, arguments: dict[str, Any]) -> None:
        self._outcome = await call(lambda task: sensitivity(**arguments, progress=task.report))

    def _offered(self) -> Mapping[str, Any]:
        return self._changes or _values_to_try(self.request.rules)

    def _choose(self, *rules: str) -> None:
        """Set the two menus to the distinct `rules` that are on offer."""
        offered = [name for name in dict.fromkeys(rules) if name in self._offered()]
        self._chosen = dict(zip(self._chosen, [*offered, "", ""], strict=False))

    def _obstacle(self) -> str:
        """Return why the request cannot be priced, or "" if it can."""
        try:
            self.request.validate()
        except BuckshotError:
            return "Mend the editor's errors first."
        return "The round is over in this position." if self.request.position.is_over else ""

    def _arguments(self) -> dict[str, Any]:
        request, rules = self.request, self.request.rules
        offered = self._offered()
        chosen = {name: offered[name] for name in self._chosen.values() if name}
        # A classic search needs the larger limit to look through its reloads.
        is_played_out = rules.horizon == "fitted" and rules.deals_items
        return {
            "changes": chosen or self._changes or _alternatives(rules),
            "rules": rules,
            "positions": request.position,
            "grid": len(chosen) == 2,
            "rounds": self._rounds,
            "seed": self._seed,
            "refit": None if self._refits else False,
            "opponent": request.opponent,
            "seat": request.seat,
            "reloads": request.reloads,
            "node_limit": PLAYED_NODE_LIMIT if is_played_out else PLAYER_LIMITS.node_limit,
        }

    def _menus(self) -> str:
        names = {name: rule_label(name) for name in self._offered()}
        counts = {str(count): f"{count:,}" for count in sorted({*ROUNDS, self._rounds})}
        across, down = self._chosen.values()
        seconds = {name: label for name, label in names.items() if across not in ("", name)}
        fields = (
            forms.menu("Rule", ("across",), {"": "all, one at a time"} | names, across),
            forms.menu("Second rule", ("down",), {"": "none"} | seconds, down),
            forms.menu("Rounds, if played", ("rounds",), counts, str(self._rounds)),
            forms.menu("Player", ("refit",), _PLAYERS, "yes" if self._refits else "no"),
        )
        obstacle = self._obstacle()
        start = forms.text_button("Price the rules", "start", enabled=not obstacle)
        return div("bs-fields", *fields) + div("bs-row", start, text("bs-note", obstacle))


def _values_to_try(rules: Rules) -> dict[str, list[Any]]:
    """Return `_VALUES`, and deals of one item fewer and one more than these rules give.

    Rules that have no effect here are left out. So is a deal where no items are dealt, so that
    the results stay exact.
    """
    low, high = rules.items_per_load
    shifts = [shift for shift in (-1, 0, 1) if low + shift >= 0 and high + shift <= HAND_SIZE]
    values = _VALUES | {"items_per_load": [(low + shift, high + shift) for shift in shifts]}
    applies = {
        "items_per_load": rules.deals_items,
        "drift_exempt_item": rules.counter_drift and Item.ADRENALINE in rules.item_pool,
        "deal_order": bool(rules.table_caps),
    }
    return {name: tried for name, tried in values.items() if applies.get(name, True)}


def _alternatives(rules: Rules) -> dict[str, list[Any]]:
    """Return each value to try that differs from `rules`."""
    others = {
        name: [value for value in values if rules.replace(**{name: value}) != rules]
        for name, values in _values_to_try(rules).items()
    }
    return {name: values for name, values in others.items() if values}
