"""Reads and writes a position as one line of text, as in docs/reference/notation.md."""

from __future__ import annotations

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from buckshot.common.errors import NotationError, PositionError, quoted, shortened
from buckshot.model.items import Item
from buckshot.model.position import DealerPlan, Position, SeatState, Shell, Tube
from buckshot.model.seats import Seat

MAX_LINE_LENGTH = 4000

_MAX_ERRORS = 12
_FLAGS = ("restraintused", "sawed", "inverted", "listcigs")
_ANY_FLAG = rf"(?:{'|'.join(_FLAGS)})\b"
_REPEATABLE = ("cuffed", "skipped", "known", "phoned")
_DIRECTIONS = {"cw": True, "+": True, "ccw": False, "-": False}
_PLANS = {plan.value.lower(): plan for plan in DealerPlan}

# Spaces inside brackets do not end a token. An unclosed bracket ends before the next `name=`.
_TOKEN = re.compile(r"[^\s\[]*\[[^\[\]=]*\]\S*|[^\s\[]*\[.*?(?=\s+\w+=|$)|\S+", re.DOTALL)
_STRAY_SPACE = re.compile(rf" ?([=,:@/]) ?(?!\w+ ?=|{_ANY_FLAG})| (?=\[)", re.IGNORECASE)
_SPLIT_TUBE = re.compile(r"(tube=\d+[lb])[ ,](?=\d+[lb]\b)", re.IGNORECASE)
# Zero-width and direction marks, which come along with text that is copied from a page.
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
# Matches where the text after a comma continues a position. A line break stands for the comma.
_COMMA_IN_POSITION = re.compile(
    rf"""\[[^\[\]=\n]*\n
    | known=[^\s=]*\n\d+[lb?](?!\S)
    | (cuffed|skipped)=[^\s=]*\np\d(?!\S)
    | phoned=[^\s=]*\n\d(?!\S)
    | dealer=[^\s=]*\nmed(?!\S)
    | tube=\d+[lb]\n\d+[lb](?!\S)
    | ,\ .*\n{_ANY_FLAG}(?!\S)
    | \n(p[2-4]|tube|turn|cuffed|skipped|known|dir|phoned|dealer|load)=""",
    re.IGNORECASE | re.VERBOSE,
)


def write_position(position: Position) -> str:
    seats = position.by_seat()
    cuffed = ",".join(str(seat) for seat, state in seats if state.cuffed)
    skipped = ",".join(str(seat) for seat, state in seats if state.skipped)
    tokens = [
        *(seat_token(seat, state) for seat, state in seats),
        f"tube={position.tube}",
        f"turn={position.turn}",
        f"cuffed={cuffed}" if cuffed else "",
        f"skipped={skipped}" if skipped else "",
        "restraintused" if position.restraint_used else "",
        "sawed" if position.sawed else "",
        "inverted" if position.tube.inverted else "",
        *(known_token(seat, state) for seat, state in seats if state.known),
        "" if position.clockwise else "dir=ccw",
        "listcigs" if position.list_cigs else "",
        *(phoned_token(seat, state) for seat, state in seats if state.phoned),
        dealer_token(position),
        "" if position.load == 1 else f"load={position.load}",
    ]
    return " ".join(filter(None, tokens))


def seat_token(seat: Seat, state: SeatState) -> str:
    hand = f"[{','.join(map(str, state.hand))}]" if state.hand else ""
    return f"{seat}={state.charges}/{state.maximum}{hand}"


def known_token(seat: Seat, state: SeatState) -> str:
    return f"known={seat}:" + ",".join(f"{offset}{shell.value}" for offset, shell in state.known)


def phoned_token(seat: Seat, state: SeatState) -> str:
    return f"phoned={seat}@" + ",".join(map(str, state.phoned))


def dealer_token(position: Position) -> str:
    """Return the `dealer=` token, or an empty string if the dealer has nothing to remember."""
    parts = [position.dealer_plan.value] if position.dealer_plan else []
    parts += ["med"] if position.dealer_dosed else []
    return "dealer=" + ",".join(parts) if parts else ""


def is_link(text: str) -> bool:
    """Whether this text is meant as a link, and not as a line of notation."""
    return bool(re.search(r"^\s*#|://|position=", text, re.IGNORECASE))


def read_position(line: str) -> Position:
    if not isinstance(line, str):
        raise NotationError(f"a position is a line of text, not {quoted(line)}")
    # Normalising can expand one character into several, so check the length again after it.
    if len(line) > MAX_LINE_LENGTH or len(line := normalise(line)) > MAX_LINE_LENGTH:
        raise NotationError(f"a position is at most {MAX_LINE_LENGTH} characters, not {len(line)}")
    reader = _Reader()
    for token in _TOKEN.findall(_SPLIT_TUBE.sub(r"\1", line)):
        reader.read(token.removesuffix(",") or token)
        if len(reader.errors) > _MAX_ERRORS:
            raise NotationError(*reader.errors[:_MAX_ERRORS], "and more")
    return reader.finish()


def normalise(line: str) -> str:
    """Remove stray spaces and invisible marks, and convert full-width letters."""
    plain = _INVISIBLE.sub("", unicodedata.normalize("NFKC", line))
    return _STRAY_SPACE.sub(r"\1", " ".join(plain.split()))


def is_comma_in_position(before: str, after: str) -> bool:
    """Return whether a comma between these texts is part of a position, not a CSV separator."""
    following = normalise(after[:MAX_LINE_LENGTH].partition("#")[0])
    return _COMMA_IN_POSITION.search(f"{normalise(before)}\n{following}") is not None


def _match(pattern: str, text: str, expected: str) -> re.Match[str]:
    if found := re.fullmatch(pattern, text, re.ASCII):
        return found
    raise NotationError(f"expected {expected}")


class _Reader:
    """Parses the tokens of a position, which may come in any order, and collects their errors."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        self.token = ""
        self.names: set[str] = set()
        self.fields: dict[str, Any] = {}
        self.counts = (0, 0)
        self.seats: defaultdict[Seat, dict[str, Any]] = defaultdict(dict)
        self.first_mention: dict[Seat, str] = {}
        self.readers: dict[str, Callable[[str], None]] = {
            "tube": self._read_tube,
            "turn": self._read_turn,
            "cuffed": lambda value: self._read_seat_flag("cuffed", value),
            "skipped": lambda value: self._read_seat_flag("skipped", value),
            "known": self._read_known,
            "dir": self._read_direction,
            "phoned": self._read_phoned,
            "dealer": self._read_dealer,
            "load": self._read_load,
        }

    def read(self, token: str) -> None:
        self.token = token
        name, equals, value = token.lower().partition("=")
        repeated = name in self.names
        self.names.add(name)
        try:
            if name in _FLAGS:
                if equals:
                    raise NotationError(f"{name} takes no value: write it alone, or leave it out")
            elif repeated and name not in _REPEATABLE:
                raise NotationError(f"{name} is given twice")
            elif re.fullmatch(r"p\d+", name):
                self._read_seat(Seat.parse(name), value)
            elif name in self.readers:
                self.readers[name](value)
            else:
                raise NotationError(self._unknown(name))
        except NotationError as error:
            self.errors.append(f"{shortened(token)}: {error}")

    def finish(self) -> Position:
        seated = [seat for seat in Seat if str(seat) in self.names]
        table = list(Seat)[: max([Seat.P2, *seated]) + 1]
        self.errors += [
            f"{seat} is missing: every seat needs its charges, such as {seat}=4/4"
            for seat in table
            if seat not in seated
        ]
        self.errors += [
            f"{token}: there is no {seat} at this table"
            for seat, token in self.first_mention.items()
            if seat not in table
        ]
        if self.errors:
            raise NotationError(*self.errors)
        try:
            return Position(
                seats=tuple(SeatState(**self.seats[seat]) for seat in table),
                tube=Tube(*self.counts, inverted="inverted" in self.names),
                sawed="sawed" in self.names,
                restraint_used="restraintused" in self.names,
                list_cigs="listcigs" in self.names,
                **self.fields,
            )
        except PositionError as error:
            raise NotationError(*error.faults) from None

    def _unknown(self, name: str) -> str:
        names = [*self.readers, *_FLAGS]
        if close := difflib.get_close_matches(name, names, n=1):
            return f"unknown token (did you mean {close[0]}?)"
        return f"unknown token (the tokens are p1 to p4, {', '.join(names)})"

    def _seat_fields(self, name: str) -> dict[str, Any]:
        """Return a seat's fields so far, and note the first token that names it."""
        seat = Seat.parse(name)
        self.first_mention.setdefault(seat, self.token)
        return self.seats[seat]

    def _read_seat(self, seat: Seat, value: str) -> None:
        if "[" in value and "]" not in value:
            raise NotationError("the bracket is not closed")
        charges, maximum, hand = _match(
            r"(\d+)(?:/(\d+))?(?:\[([^\[\]]*)\])?",
            value,
            f"charges, maximum and items, such as {seat}=3/4[saw,beer]",
        ).groups()
        self.seats[seat].update(
            charges=int(charges), maximum=int(maximum or charges), hand=_read_hand(hand or "")
        )

    def _read_tube(self, value: str) -> None:
        _match(r"\d+l(\d+b)?|\d+b(\d+l)?", value, "live and blank counts, such as tube=2L3B")
        counts = {kind: int(count) for count, kind in re.findall(r"(\d+)([lb])", value)}
        self.counts = (counts.get("l", 0), counts.get("b", 0))

    def _read_turn(self, value: str) -> None:
        self.fields["turn"] = Seat.parse(value)

    def _read_seat_flag(self, flag: str, value: str) -> None:
        for name in value.split(","):
            self._seat_fields(name)[flag] = True

    def _read_known(self, value: str) -> None:
        name, sights = _match(
            r"(\w+):(\d+[lb?](?:,\d+[lb?])*)",
            value,
            "a seat and the offsets it has seen, such as known=p1:0L,2B",
        ).groups()
        self._seat_fields(name).setdefault("known", []).extend(
            (int(sight[:-1]), Shell(sight[-1].upper())) for sight in sights.split(",")
        )

    def _read_direction(self, value: str) -> None:
        if value not in _DIRECTIONS:
            raise NotationError("expected dir=cw or dir=ccw")
        self.fields["clockwise"] = _DIRECTIONS[value]

    def _read_phoned(self, value: str) -> None:
        name, sizes = _match(
            r"(\w+)@(\d+(?:,\d+)*)",
            value,
            "a seat and the tube's size at each call, such as phoned=p2@5,4",
        ).groups()
        seat = self._seat_fields(name)
        if "phoned" in seat:
            raise NotationError(f"{name}'s calls go in one token, such as phoned={name}@5,4")
        seat["phoned"] = [int(size) for size in sizes.split(",")]

    def _read_dealer(self, value: str) -> None:
        plan = value.removesuffix(",med")
        if value != "med" and plan not in _PLANS:
            choices = ", ".join(choice.value for choice in DealerPlan)
            raise NotationError(f"expected med, or one of {choices} with an optional ,med")
        self.fields.update(dealer_plan=_PLANS.get(plan), dealer_dosed=value.endswith("med"))

    def _read_load(self, value: str) -> None:
        _match(r"\d+", value, "the load's number in the round, such as load=2")
        self.fields["load"] = int(value)


def _read_hand(text: str) -> tuple[Item, ...]:
    """Parse items separated by commas or spaces. A two-word name is tried before one word."""
    hand = []
    for entry in text.split(","):
        words = entry.split()
        while words:
            try:
                item, words = Item.parse(" ".join(words[:2])), words[2:]
            except NotationError:
                item, words = Item.parse(words[0]), words[1:]
            hand.append(item)
    return tuple(hand)
