"""The editor's form: the rule set, who is advised against whom, and the rule flags."""

from collections.abc import Mapping
from html import escape

from buckshot.draw.markup import div, tag
from buckshot.knowledge.request import Request
from buckshot.model.presets import MODE_NAMES, PRESETS
from buckshot.model.rules import MAX_RELOADS, RULE_FLAGS, Rules
from buckshot.model.seats import Seat
from buckshot.widgets import forms
from buckshot.widgets.query import usual_opponent

_OPPONENTS = {"dealer": "dealer", "solver": "solver"}
_RELOAD_TURNS = {"p1": "p1", "dealer": "dealer", "keep": "keep"}


def settings_markup(query: Request, refused: Mapping[str, str]) -> str:
    """The form. `refused` holds text to leave, marked, in the box of the rule it was typed for."""
    rules, seats = query.rules, len(query.position.seats)
    reloads = "" if query.reloads is None else str(query.reloads)
    usual_reloads = {"": f"default ({rules.default_reloads})"}
    default_opponent = {"": f"default ({usual_opponent(query)})"}
    menus = [
        _menu("Rule set", "preset", {name: name for name in PRESETS}, rules.preset),
        _menu("Mode", "mode", MODE_NAMES, rules.mode),
        _menu("Seats", "seats", _numbers(2, len(Seat)), str(seats)),
        _menu("Advised seat", "seat", _seat_names(query), str(query.seat)),
        _menu("Opponent", "opponent", default_opponent | _OPPONENTS, query.opponent or ""),
        _menu("Reloads searched", "reloads", usual_reloads | _numbers(0, MAX_RELOADS), reloads),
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
    return forms.details(summary, div("bs-fields", *flags), _rule_actions(rules))


def _rule_actions(rules: Rules) -> str:
    """The row for what concerns the rules as a whole."""
    return div("bs-row", tag("code", "bs-caption", escape(repr(rules))))


def _flag(rules: Rules, name: str, refused: Mapping[str, str]) -> str:
    value, message = getattr(rules, name), ("rule", name)
    if isinstance(value, bool):
        return forms.checkbox(message, value)
    if name == "reload_turn":
        return forms.select(message, _RELOAD_TURNS, value, name)
    written = rules.written(name)
    return forms.text_box(message, refused.get(name, written), name, invalid=name in refused)


def _menu(label: str, name: str, choices: Mapping[str, str], chosen: str) -> str:
    return forms.field(label, forms.select((name,), choices, chosen, label))


def _numbers(low: int, high: int) -> dict[str, str]:
    return {str(number): str(number) for number in range(low, high + 1)}


def _seat_names(query: Request) -> dict[str, str]:
    # The advised seat stays listed when the table shrinks, so that the menu tells the truth.
    seats = sorted({query.seat, *(seat for seat, _ in query.position.by_seat())})
    return {str(seat): str(seat) for seat in seats}
