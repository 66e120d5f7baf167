"""Parses, validates and formats the lines that narrate a shot or the use of an item."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from buckshot.common import settings
from buckshot.common.errors import IllegalMoveError, NotationError
from buckshot.engine.bits import get
from buckshot.engine.dealer_inference import made_chamber_live
from buckshot.engine.effects import pay_for
from buckshot.engine.moves import SLOT
from buckshot.engine.packing import unpack, unpack_move
from buckshot.knowledge.steps import Step
from buckshot.model import edits
from buckshot.model.events import Acted
from buckshot.model.items import Item
from buckshot.model.moves import Move
from buckshot.model.position import MAX_SHELLS, Shell
from buckshot.model.seats import Seat
from buckshot.model.wording import public_words
from buckshot.play.ledger import Ledger
from buckshot.play.replay import possible_steps
from buckshot.play.tracking import script
from buckshot.play.tracking.state import RunState
from buckshot.play.tracking.words import Words

VERBS = ("shot", "shoot", "eject", "beer", "mg", "phone", "use")
BLIND = "blind"

_read_look = settings.choice("live", "blank", "unseen", l="live", b="blank")
_read_dose = settings.choice("ok", "bad", good="ok")


@dataclass(frozen=True)
class _Report:
    """What the user says happened. With `blind`, the dealer's inverter may have left a blank."""

    move: Move
    shell: Shell | None = None
    offset: int | None = None
    healed: bool | None = None
    unseen: bool = False
    blind: bool = False

    def matches(self, event: Acted) -> bool:
        return (self.shell, self.offset, self.healed) == (event.shell, event.offset, event.healed)


def act(run: RunState, actor: Seat | None, verb: str, words: Words) -> RunState:
    """Return the state after one of `VERBS`. `actor` is the seat that the line names, if any."""
    mover = run.ledger.mover
    if run.ledger.is_over:
        raise IllegalMoveError("the round is over (next starts another)")
    if run.awaits_load:
        raise IllegalMoveError("the gun is empty, so a load comes next")
    if actor not in (None, mover):
        raise IllegalMoveError(f"it is {mover}'s turn, not {actor}'s")
    report = _parse(run, verb, words)
    words.finish()
    move = _find_move(run, report.move)
    if report.blind and run.ledger.dealer_to_move:
        return _invert_blindly(run, move)
    says_nothing = report.move.item is Item.PHONE and not (report.shell or report.unseen)
    if says_nothing and any(event.shell for event, _ in _outcomes(run.ledger, move)):
        raise NotationError("say what the phone said, as in: phone 3 live (or phone unseen)")
    for ledger in (run.ledger, run.seen_ledger):
        for event, step in _outcomes(ledger, move):
            if report.matches(event):
                return _after(run, ledger, event, step)
    raise IllegalMoveError(_refusal_reason(run, report))


def possible(run: RunState) -> tuple[Acted, ...]:
    """Return every move that can come next, as the user's seat would see it."""
    ledger, seat = run.seen_ledger, run.settings.seat
    events: dict[Acted, None] = {}
    for move in ledger.choices().values():
        seen = [event.seen_by(seat) for event, _ in _outcomes(ledger, move)]
        events |= dict.fromkeys([event for event in seen if event.shell] or seen)
    return tuple(events)


def line_of(event: Acted) -> str:
    """Return the line that narrates an event."""
    move = event.move
    words: list[object] = [event.seat]
    if move.item is None:
        words += ["shot", "self" if move.target is None else move.target]
    else:
        words += ["use"] if move.stolen_from is None else ["use adr", move.stolen_from]
        words += [move.item, f"#{move.copy}" if (move.copy or 1) > 1 else None, move.target]
    if move.item is not Item.INVERTER:
        words += [None if event.offset is None else event.offset + 1, event.shell]
    if event.shell is None and move.item in (Item.GLASS, Item.PHONE):
        words.append("unseen")
    if event.healed is not None:
        words.append("ok" if event.healed else "bad")
    return " ".join(str(word) for word in words if word is not None)


def _outcomes(ledger: Ledger, move: int) -> Iterator[tuple[Acted, Step]]:
    return ((e, step) for e, step in possible_steps(ledger, move).items() if isinstance(e, Acted))


def _parse(run: RunState, verb: str, words: Words) -> _Report:
    copy, mover = words.copy(), run.ledger.mover
    if verb in ("shot", "shoot"):
        if copy is not None:
            raise NotationError(f"#{copy} picks a copy of an item, and a shot uses none")
        name = words.next("a target (self or a seat)")
        target = mover if name == "self" else Seat.parse(name)
        return _Report(Move(target=None if target is mover else target), words.shell())
    item = words.item() if verb == "use" else Item.parse("beer" if verb == "eject" else verb)
    owner = None
    if item is Item.ADRENALINE and words:
        owner = Seat(1 - mover) if run.ledger.seats == 2 else None
        owner = named if (named := words.seat_if_any()) is not None else owner
        if owner is None or owner is mover:
            raise NotationError("name the other seat that is robbed, as in: use adr p2 saw")
        item = words.item()
    report = _Report(Move(item, words.seat_if_any(), owner, copy))
    return _parse_result(report, words, own=mover is run.settings.seat)


def _parse_result(report: _Report, words: Words, own: bool) -> _Report:
    item = report.move.item
    if item is Item.BEER:
        return replace(report, shell=words.shell())
    if item is Item.MEDICINE:
        return replace(report, healed=words.read("ok or bad", _read_dose) == "ok")
    if item is Item.GLASS and (words or own):
        look = words.read("live, blank or unseen", _read_look)
        return report if look == "unseen" else replace(report, shell=Shell[look.upper()])
    if item is Item.PHONE and words:
        first = words.next("a shell")
        if first == "unseen":
            return replace(report, unseen=True)
        number = settings.named("the shell's number", settings.whole(1, MAX_SHELLS), first)
        return replace(report, offset=number - 1, shell=words.shell())
    if item is Item.INVERTER and words:
        if (word := words.rest()) != BLIND:
            raise NotationError(f"{word!r} is more than an inverter takes: it shows nothing")
        return replace(report, blind=True)
    return replace(report, unseen=not own)


def _find_move(run: RunState, wanted: Move) -> int:
    """Return the engine's code for a move. Its victim may be left out if there is no choice."""
    ledger = run.ledger
    slot = _slot_of(run, wanted)
    found = {
        move.target: code
        for move, code in ledger.choices().items()
        if (move.item, move.stolen_from) == (wanted.item, wanted.stolen_from)
        and (move.target == wanted.target or (wanted.item and wanted.target is None))
        and get(code, SLOT) <= slot
    }
    if len(found) > 1:
        raise NotationError(f"name the victim: {' or '.join(map(str, found))}")
    if not found:
        legal = ", ".join(map(str, ledger.choices()))
        raise IllegalMoveError(f"{ledger.mover} cannot {wanted} now (its moves: {legal})")
    return next(iter(found.values()))


def _slot_of(run: RunState, move: Move) -> int:
    if move.item is None:
        return 0
    mover = run.ledger.mover
    owner = mover if move.stolen_from is None else move.stolen_from
    if owner is not mover:
        slot_in(run.position.seat(mover).hand, mover, Item.ADRENALINE, None)
    return slot_in(run.position.seat(owner).hand, owner, move.item, move.copy)


def slot_in(hand: tuple[Item, ...], owner: Seat, item: Item, copy: int | None) -> int:
    """Return the slot of a copy of an item, by default the first."""
    slots = [slot for slot, held in enumerate(hand) if held is item]
    if len(slots) < (copy or 1):
        raise IllegalMoveError(f"{owner} has no {item.label}{f' #{copy}' if slots else ''}")
    return slots[(copy or 1) - 1]


def _after(run: RunState, ledger: Ledger, event: Acted, step: Step) -> RunState:
    seen = event.seen_by(run.settings.seat)
    states = script.follow(run.dealer_states, ledger, step.move, seen)
    following = ledger.branch()
    following.enter_step(step.move, step.branch, step.after)
    private = f" {seen.private_text.capitalize()}." if seen.private_text else ""
    text, caption = seen.public_text + private, public_words(seen, run.names) + private
    after = replace(
        run, ledger=following, dealer_states=states, line=line_of(event), text=text, caption=caption
    )
    if ledger.dealer_to_move and made_chamber_live(step.before, step.move, step.after):
        after = replace(after, assumes_live=True)
    if states or not run.dealer_states:
        return after
    note = "This shell contradicts what the dealer's earlier moves implied under his script."
    if ledger.dealer_to_move and str(event.move) not in (
        acts := script.expected(run.dealer_states, ledger)
    ):
        note = f"The script expected him to {' or '.join(acts)}. Are the hands in the right order?"
    return replace(after.reset_dealer_states(), note=note)


def _invert_blindly(run: RunState, move: int) -> RunState:
    ledger = run.ledger
    position = edits.toggle_flag(run.position, "inverted").replace(dealer_plan=None)
    paid = unpack(pay_for(ledger.state, move), ledger.rules, ledger.maxima)
    for seat, state in paid.by_seat():
        position = position.replace_seat(seat, hand=state.hand)
    event = Acted(ledger.mover, unpack_move(move, ledger.state))
    return replace(
        run.corrected(position),
        line=f"{line_of(event)} {BLIND}",
        text=event.public_text,
        caption=public_words(event, run.names),
        note="The script inverts only a blank, and the dealer seems to have inverted a live shell.",
    )


def _refusal_reason(run: RunState, report: _Report) -> str:
    position, at = run.position, report.offset or 0
    if report.healed is not None:
        return f"under these rules medicine never {'works' if report.healed else 'fails'}"
    if report.move.item is Item.PHONE:
        events = [e for e, _ in _outcomes(run.seen_ledger, _find_move(run, report.move))]
        named = sorted({event.offset + 1 for event in events if event.offset is not None})
        if at + 1 not in named:
            can = f"can name shell {', '.join(map(str, named))}" if named else "says nothing"
            return f"with {len(position.tube)} in the gun, the phone {can} (the chamber is 1)"
    shell = f"shell {at + 1}" if at else "the chamber"
    shell = "the inverted chamber" if position.tube.inverted and not at else shell
    if at in dict(position.seat(run.settings.seat).known):
        return f"{shell} cannot be {report.shell}: it is known to be the other type"
    tube = position.tube
    counts = f"{tube.live} live and {tube.blank} blank are left"
    return f"{shell} cannot be {report.shell}: {counts}" + (
        ", counting those seen elsewhere" if position.shell_types() else ""
    )
