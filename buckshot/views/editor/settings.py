"""The editor's form: the rule set, who is advised against whom, the rule flags and the dealer."""

import functools
from collections.abc import Iterable, Mapping
from dataclasses import replace
from html import escape

from buckshot.common.errors import BuckshotError
from buckshot.draw import forms
from buckshot.draw.markup import div, tag
from buckshot.knowledge.request import TO_THE_END, Request
from buckshot.model.opponents import OPPONENT_NAMES, RIVALS
from buckshot.model.presets import MODE_NAMES, PRESETS
from buckshot.model.rules import MAX_RELOADS, RULE_FLAGS, Rules
from buckshot.model.seats import Seat
from buckshot.views.dealer_fields import dealer_fields, dealer_texts
from buckshot.views.roles import default_opponent
from buckshot.views.rule_names import RULE_NAMES, rule_label

_RELOAD_TURNS = {"p1": "p1", "dealer": "the dealer (p2)", "keep": "whoever was to move"}


def settings_markup(request: Request, refused: Mapping[str, str]) -> str:
    """Render the form. `refused` maps a rule to invalid text, which its box keeps and marks."""
    rules, seats = request.rules, len(request.position.seats)
    reloads = "" if request.reloads is None else str(request.reloads)
    # The advised seat stays listed when the table shrinks, because it is still the one selected.
    advisable = sorted({request.seat, *(seat for seat, _ in request.position.by_seat())})
    menus = [
        forms.menu("Rule set", ("setting", "preset"), _choices(PRESETS), rules.preset),
        forms.menu("Mode", ("setting", "mode"), MODE_NAMES, rules.mode),
        forms.menu("Seats", ("setting", "seats"), _choices(range(2, len(Seat) + 1)), str(seats)),
        forms.menu("Advised seat", ("setting", "seat"), _choices(advisable), str(request.seat)),
        forms.menu(
            "Opponent", ("setting", "opponent"), _opponents(request), request.opponent or ""
        ),
        forms.menu("Reloads searched", ("setting", "reloads"), _reload_counts(request), reloads),
    ]
    panel = _rule_panel(rules, tuple(refused.items()), seats == 2 and not rules.multiplayer)
    return div("bs-fields bs-menus", *menus) + panel


def with_workable_settings(request: Request) -> tuple[Request, list[str]]:
    """Put back to its default each setting that the rest rules out, and say so in a line."""
    notes = []
    if request.seat >= len(request.position.seats):
        notes.append(f"This table has no {request.seat}, so p1 is now advised.")
        request = replace(request, seat=Seat.P1)
    if request.opponent and not _can_play(request, request.opponent):
        usual = "rivals" if default_opponent(request) == RIVALS else "the minimiser"
        notes.append(f"The dealer cannot play here, so the opponent is now {usual}.")
        request = replace(request, opponent=None)
    if request.reloads and _reloads_searched(request, request.reloads) is None:
        notes.append("These rules deal at random, so the search now stops at the next reload.")
        request = replace(request, reloads=None)
    return request, notes


def _can_play(request: Request, opponent: str) -> bool:
    try:
        return replace(request, opponent=opponent).opponent_model == opponent
    except BuckshotError:
        return False


def _reloads_searched(request: Request, reloads: int | None) -> int | None:
    """Return how many reloads a search would look through if asked for these. None if refused."""
    try:
        return replace(request, reloads=reloads).search_reloads
    except BuckshotError:
        return None


def _opponents(request: Request) -> dict[str, str]:
    return {"": f"default ({OPPONENT_NAMES[default_opponent(request)]})"} | {
        opponent: name
        for opponent, name in OPPONENT_NAMES.items()
        if opponent == request.opponent or _can_play(request, opponent)
    }


def _reload_counts(request: Request) -> dict[str, str]:
    default = _reloads_searched(request, None)
    words = {None: "default", TO_THE_END: "default (all)"}.get(default, f"default ({default})")
    return {"": words} | _choices(
        count
        for count in range(MAX_RELOADS + 1)
        if count in (request.reloads, _reloads_searched(request, count))
    )


@functools.lru_cache(maxsize=16)  # Each edit is drawn twice or more, and few change a rule.
def _rule_panel(rules: Rules, texts: tuple[tuple[str, str], ...], has_dealer: bool) -> str:
    changes, refused = rules.changes(), dict(texts)
    flags = (
        forms.field(
            RULE_NAMES[name],
            _flag(rules, name, refused) + tag("code", "bs-caption", name),
            about=Rules.about(name),
            changed=name in changes,
        )
        for name in RULE_FLAGS
    )
    summary = f"Rules ({len(changes)} changed)" if changes else "Rules"
    reset = forms.text_button("Reset the rules", "reset_rules", enabled=bool(changes or refused))
    as_code = tag("code", "bs-caption", escape(repr(rules)))
    dealer = dealer_fields(dealer_texts(rules) | refused, ("setting", "rule"), refused)
    fields = div("bs-fields bs-rules", *flags) + dealer * has_dealer
    return forms.details(summary, fields, div("bs-row", reset, as_code))


def _flag(rules: Rules, name: str, refused: Mapping[str, str]) -> str:
    value, message = getattr(rules, name), ("setting", "rule", name)
    label = rule_label(name)
    if isinstance(value, bool):
        return forms.checkbox(message, value)
    if name == "reload_turn":
        return forms.select(message, _RELOAD_TURNS, value, label)
    written = rules.written(name)
    return forms.text_box(message, refused.get(name, written), label, invalid=name in refused)


def _choices(values: Iterable[object]) -> dict[str, str]:
    return {str(value): str(value) for value in values}
