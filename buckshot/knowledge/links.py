"""A request as the fragment of a web address. docs/reference/notation.md defines the format."""

from __future__ import annotations

import dataclasses
import difflib
import os
import re
from typing import Any
from urllib.parse import parse_qsl, urlencode

from buckshot.common.errors import NotationError, RulesError, quoted, shortened
from buckshot.common.settings import named, sequence
from buckshot.knowledge.request import Request, parse_request
from buckshot.model.opponents import OPPONENT_NAMES
from buckshot.model.position import Position
from buckshot.model.rule_values import Load
from buckshot.model.rules import ITEM_LISTS, SPANS, Rules
from buckshot.model.seats import Seat

_OPTIONS = ("opponent", "seat", "reloads")
_KEYS = ("position", *_OPTIONS, *(field.name for field in dataclasses.fields(Rules)))


def link(
    position: Position | str,
    rules: Rules | None = None,
    *,
    opponent: str | None = None,
    seat: Seat | str = "p1",
    reloads: int | None = None,
    site: str | None = None,
) -> str:
    """Write a link to a position and its settings. The arguments are `advise`'s.

    The link starts with the address `site`, which defaults to the variable BUCKSHOT_SITE_URL.
    With neither it is a bare fragment, `#position=...`.
    """
    return write_link(parse_request(position, rules, opponent, seat, reloads), site)


def read_link(text: str) -> dict[str, Any]:
    """Read a whole address or its fragment, as the arguments for `advise(**read_link(text))`."""
    request = parse_link(text)
    return {field.name: getattr(request, field.name) for field in dataclasses.fields(request)}


def write_link(request: Request, site: str | None = None) -> str:
    """Return `write_fragment` after a site's address, as `link` does."""
    address = os.environ.get("BUCKSHOT_SITE_URL", "") if site is None else site
    return address.partition("#")[0] + write_fragment(request)


def write_fragment(request: Request) -> str:
    """Return `#position=...`, with only the settings that differ from their defaults."""
    rules = request.rules
    values = {
        "position": request.position,
        "preset": None if rules.preset == Rules.preset else rules.preset,
        "mode": None if rules.mode == Rules.mode else rules.mode,
        "opponent": OPPONENT_NAMES.get(request.opponent or ""),
        "seat": None if request.seat is Seat.P1 else request.seat,
        "reloads": request.reloads,
    } | {name: _write_rule(name, getattr(rules, name)) for name in rules.changes()}
    given = {key: str(value) for key, value in values.items() if value is not None}
    return "#" + urlencode(given, safe="=/,:")


def parse_link(text: str) -> Request:
    """Parse each part of a link. As in the editor, the parts need not fit together."""
    values = _values_in(text)
    position = Position.parse(values.pop("position"))
    options: dict[str, Any] = {name: values.pop(name) for name in _OPTIONS if name in values}
    if "seat" in options:
        options["seat"] = named("seat", Seat.parse, options["seat"])
    rules = Rules.from_dict({name: _split_rule(name, value) for name, value in values.items()})
    return parse_request(position, rules, **options)


def _values_in(text: str) -> dict[str, str]:
    if not isinstance(text, str):
        raise NotationError(f"a link is text, not {quoted(text)}")
    fragment = text.partition("#")[2] if "#" in text or "://" in text else text
    values: dict[str, str] = {}
    for written, value in parse_qsl(fragment.strip(), keep_blank_values=True):
        key = written.strip().lower().replace("-", "_")
        if key not in _KEYS:
            close = difflib.get_close_matches(shortened(key), _KEYS, n=1)
            hint = f"did you mean {close[0]}?" if close else "a link starts with #position="
            raise RulesError(f"the link has an unknown key {quoted(written)} ({hint})")
        if key in values:
            raise RulesError(f"the link gives {key} twice")
        values[key] = value
    if "position" not in values:
        raise NotationError("the link has no position: it needs #position= and a line of notation")
    return values


def _write_rule(name: str, value: Any) -> str:
    match name, value:
        case _, None:
            return "none"
        case _, bool():
            return "yes" if value else "no"
        case _ if name in SPANS:
            return "-".join(map(str, sorted(set(value))))
        case "drift_exempt_item", _:
            return str(value.token)
        case "default_opponent", _:
            return OPPONENT_NAMES[value]
        case _ if name in ITEM_LISTS:
            return ",".join(item.token for item in value)
        case "item_caps" | "table_caps", _:
            return ",".join(f"{item.token}:{cap}" for item, cap in value)
        case "loads", _:
            return ",".join(map(_write_load, value))
        case "larger_tables", _:
            return "/".join(
                ":".join(_write_rule(*part) for part in table._asdict().items()) for table in value
            )
    return str(value)


def _write_load(load: Load) -> str:
    return f"{load.live}L{load.blank}B" + ("" if load.weight == 1 else f"x{load.weight}")


def _split_rule(name: str, text: str) -> Any:
    """Split what `_write_rule` joined. `Rules` parses the parts, and reports any bad one."""
    if text.strip().lower() == "none":
        return None
    match name:
        case "item_caps" | "table_caps":
            return [cap.split(":") for cap in sequence(text)]
        case "loads":
            return [_split_load(load) for load in sequence(text)]
        case "larger_tables":
            rows = (row.split(":") for row in text.split("/") if row.strip())
            return [[*row[:-1], _split_rule("loads", row[-1])] for row in rows]
    return text


def _split_load(text: str) -> tuple[str, ...] | str:
    weighted = re.fullmatch(r"(\d)L(\d)Bx(\d+)", text, re.IGNORECASE)
    return weighted.groups() if weighted else text
