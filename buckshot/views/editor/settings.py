"""The editor's form: the rule set, who is advised against whom, and the rule flags."""

from collections.abc import Iterable, Mapping
from html import escape

from buckshot.draw import forms
from buckshot.draw.markup import div, tag
from buckshot.knowledge.request import Request
from buckshot.model.opponents import OPPONENT_NAMES
from buckshot.model.presets import MODE_NAMES, PRESETS
from buckshot.model.rules import MAX_RELOADS, RULE_FLAGS, Rules
from buckshot.model.seats import Seat
from buckshot.views.roles import default_opponent

_RELOAD_TURNS = ("p1", "dealer", "keep")


def settings_markup(request: Request, refused: Mapping[str, str]) -> str:
    """Render the form. `refused` maps a rule to invalid text, which its box keeps and marks."""
    rules, seats = request.rules, len(request.position.seats)
    reloads = "" if request.reloads is None else str(request.reloads)
    reload_counts = {"": f"default ({rules.default_reloads})"} | _choices(range(MAX_RELOADS + 1))
    opponents = {"": f"default ({OPPONENT_NAMES[default_opponent(request)]})"} | OPPONENT_NAMES
    # The advised seat stays listed when the table shrinks, because it is still the one selected.
    advisable = sorted({request.seat, *(seat for seat, _ in request.position.by_seat())})
    menus = [
        forms.menu("Rule set", ("setting", "preset"), _choices(PRESETS), rules.preset),
        forms.menu("Mode", ("setting", "mode"), MODE_NAMES, rules.mode),
        forms.menu("Seats", ("setting", "seats"), _choices(range(2, len(Seat) + 1)), str(seats)),
        forms.menu("Advised seat", ("setting", "seat"), _choices(advisable), str(request.seat)),
        forms.menu("Opponent", ("setting", "opponent"), opponents, request.opponent or ""),
        forms.menu("Reloads searched", ("setting", "reloads"), reload_counts, reloads),
    ]
    return div("bs-fields bs-menus", *menus) + _rule_panel(rules, refused)


def _rule_panel(rules: Rules, refused: Mapping[str, str]) -> str:
    changes = rules.changes()
    flags = (
        forms.field(
            name, _flag(rules, name, refused), about=Rules.about(name), changed=name in changes
        )
        for name in RULE_FLAGS
    )
    summary = f"Rules ({len(changes)} changed)" if changes else "Rules"
    as_code = div("bs-row", tag("code", "bs-caption", escape(repr(rules))))
    return forms.details(summary, div("bs-fields", *flags), as_code)


def _flag(rules: Rules, name: str, refused: Mapping[str, str]) -> str:
    value, message = getattr(rules, name), ("setting", "rule", name)
    if isinstance(value, bool):
        return forms.checkbox(message, value)
    if name == "reload_turn":
        return forms.select(message, _choices(_RELOAD_TURNS), value, name)
    written = rules.written(name)
    return forms.text_box(message, refused.get(name, written), name, invalid=name in refused)


def _choices(values: Iterable[object]) -> dict[str, str]:
    return {str(value): str(value) for value in values}
