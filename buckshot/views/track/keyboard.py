"""Turns key presses into lines of narration, and ignores the rest of a refused event's keys."""

from __future__ import annotations

import re
from collections.abc import Iterable

from buckshot.common.errors import IllegalMoveError
from buckshot.model.items import Item
from buckshot.model.seats import Seat
from buckshot.play.tracking.state import RunState
from buckshot.views.track import keys

_RESULT = "[lbwf]?"
_AFTER_ITEM = {
    Item.GLASS: _RESULT,
    Item.BEER: _RESULT,
    Item.MEDICINE: _RESULT,
    Item.PHONE: rf"\d*{_RESULT}",
}


class Keyboard:
    """The keys of the event that is being entered.

    The keys that follow a refused one could spell another event: the `2 L` of a refused `P 2 L`
    is also a shot. So they are ignored for as long as they could continue the refused event.

    Attributes:
        typed: The start of a possible event's keys.
    """

    def __init__(self) -> None:
        self.typed = ""
        self._pressed, self._reason = "", ""
        # After a refusal, each start of an event that the user may have meant.
        self._readings: list[str] = []

    def reset(self) -> None:
        self.typed, self._pressed, self._readings = "", "", []

    def press(self, key: str, run: RunState, rival: Seat) -> str | None:
        """Return the line that this key completes, if any. Raise if it is refused or ignored."""
        if follows_refusal := bool(self._readings):
            grammar = _grammar(run)
            if continued := _matching(grammar, (start + key for start in self._readings)):
                self._readings = continued
                raise self._refusal(key)
            if not grammar.fullmatch(key) and _unfinished(grammar, self._readings):
                raise self._refusal(key)
            self.reset()
        lines, sequence = keys.lines_by_keys(run, rival), _extended(self.typed, key, run)
        if follows_refusal and run.line.startswith("charges"):
            # The user believes that the gun is loaded, so a digit starts a shot.
            lines = {known: line for known, line in lines.items() if not line.startswith("charges")}
        if sequence in lines:
            self.reset()
            return lines[sequence]
        if any(known.startswith(sequence) for known in lines) or (
            sequence == keys.ADRENALINE and _can_steal(lines, run)
        ):
            self.typed, self._pressed = sequence, self._pressed + key
            return None
        self._readings = _readings(self.typed, key, run, lines)
        self.typed, self._reason = "", _reason(sequence, run)
        raise self._refusal(key)

    def _refusal(self, key: str) -> IllegalMoveError:
        self._pressed += key
        shown = " ".join(map(keys.key_name, self._pressed[-12:]))
        return IllegalMoveError(f"Not recorded: {shown}. {self._reason}")


def _extended(typed: str, key: str, run: RunState) -> str:
    """Add a key to a sequence, spelled as in `keys.lines_by_keys`.

    Shift counts only on an item's key at the start. An item after adrenaline is a stolen one.
    """
    if typed == keys.ADRENALINE and _item_of(key):
        return key.upper()
    is_adrenaline = key.lower() == keys.ADRENALINE and not run.awaits_load
    return typed + key.lower() if typed or is_adrenaline else key


def _can_steal(lines: Iterable[str], run: RunState) -> bool:
    return not run.awaits_load and any(known[0].isupper() for known in lines)


def _grammar(run: RunState) -> re.Pattern[str]:
    """Return a pattern for the keys of any event, possible or not, and for every start of them."""
    if run.awaits_load:
        second_digit = r"\d?" * any(len(load.keys) > 1 for load in keys.load_options(run).values())
        items = "|".join(item.traits.key for item in Item if item.traits.key)
        return re.compile(rf"(?i:{items}|[1-4]{second_digit}[lb]?|\d{second_digit})")
    seat = r"\d?" if run.ledger.seats > 2 else ""
    uses, thefts = [], []
    for item in Item:
        if (key := item.traits.key) and item is not Item.ADRENALINE:
            rest = seat if item in (Item.HANDCUFFS, Item.JAMMER) else _AFTER_ITEM.get(item, "")
            uses.append(f"{key}(?i:{rest})|{key.upper()}(?i:{seat}{rest})")
            thefts.append(key + seat + rest)
    adrenaline = f"{keys.ADRENALINE}(?:{'|'.join([keys.NOTHING_STOLEN, *thefts])})?"
    return re.compile("|".join([*uses, f"(?i:[1-4]{_RESULT}|{adrenaline})"]))


def _matching(grammar: re.Pattern[str], sequences: Iterable[str]) -> list[str]:
    return [sequence for sequence in sequences if grammar.fullmatch(sequence)]


def _unfinished(grammar: re.Pattern[str], readings: list[str]) -> bool:
    return any(_matching(grammar, (start + "1", start + "l")) for start in readings)


def _readings(typed: str, key: str, run: RunState, possible: Iterable[str]) -> list[str]:
    """Return the starts of events that `typed` and then a refused `key` may stand for."""
    grammar = _grammar(run)
    if grammar.fullmatch(typed + key):
        return [typed + key]
    if typed == keys.ADRENALINE or not (typed or run.awaits_load):
        # The key may be a slip for the first key of any possible event.
        slips = [known[0] for known in possible if known[0].isupper() or not typed]
        return _matching(grammar, [key, *slips])
    # The key is one too many, or the user has given up and begun another event with it.
    return _matching(grammar, [typed, key])


def _reason(sequence: str, run: RunState) -> str:
    if charges := keys.charge_options(run):
        return (
            f"Before the deal, a digit is the round's charges: {min(charges)} to {max(charges)}."
            if sequence.isdigit()
            else "The charges and the deal come next."
        )
    if run.awaits_load:
        return "The deal and the load come next."
    if run.ledger.is_over:
        return "The round is over."
    mover, item, stolen = run.ledger.mover, _item_of(sequence[0]), sequence[0].isupper()
    needed = Item.ADRENALINE if item and stolen else item
    if needed and needed not in run.position.seat(mover).hand:
        return f"{run.names.does(mover, 'hold')} no {needed.label}."
    if item is Item.ADRENALINE:
        return f"After Adrenaline, press the stolen item's key, or {keys.NOTHING_STOLEN} for none."
    return "Nothing that can happen now has these keys."


def _item_of(key: str) -> Item | None:
    return next((item for item in Item if item.traits.key == key.lower()), None)
