"""Shots and uses of items: read from a line, checked by the engine, and written back as one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from buckshot.common import settings
from buckshot.common.errors import IllegalMoveError, NotationError
from buckshot.engine.bits import get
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
from buckshot.play.ledger import Ledger
from buckshot.play.replay import ways
from buckshot.play.tracking import script
from buckshot.play.tracking.scene import Scene
from buckshot.play.tracking.words import Words

VERBS = ("shot", "shoot", "eject", "beer", "mg", "phone", "use")
BLIND = "blind"

_read_shell = settings.choice("live", "blank", l="live", b="blank")
_read_look = settings.choice("live", "blank", "unseen", l="live", b="blank")
_read_dose = settings.choice("ok", "bad", good="ok")


@dataclass(frozen=True)
class _Report:
    """What the user says happened. `blind`: the dealer's inverter worked as anyone's does."""

    move: Move
    shell: Shell | None = None
    offset: int | None = None
    healed: bool | None = None
    unseen: bool = False
    blind: bool = False

    def matches(self, event: Acted) -> bool:
        return (self.shell, self.offset, self.healed) == (event.shell, event.offset, event.healed)


def act(scene: Scene, actor: Seat | None, verb: str, words: Words) -> Scene:
    """The scene after one of `VERBS`. `actor` is who the line says did it, if it says."""
    mover = scene.ledger.mover
    if scene.ledger.is_over:
        raise IllegalMoveError("the round is over (next starts another)")
    if scene.awaits_load:
        raise IllegalMoveError("the gun is empty, so a load comes next")
    if actor not in (None, mover):
        raise IllegalMoveError(f"it is {mover}'s turn, not {actor}'s")
    report = _read(scene, verb, words)
    words.finish()
    move = _find_move(scene, report.move)
    if report.blind and scene.ledger.dealer_to_move:
        return _invert_blindly(scene, move)
    says_nothing = report.move.item is Item.PHONE and not (report.shell or report.unseen)
    if says_nothing and any(event.shell for event, _ in _ways(scene.ledger, move)):
        raise NotationError("say what the phone said, as in: phone 3 live (or phone unseen)")
    for ledger in (scene.ledger, scene.sure_ledger):
        for event, step in _ways(ledger, move):
            if report.matches(event):
                return _after(scene, ledger, event, step)
    raise IllegalMoveError(_why_not(scene, report))


def possible(scene: Scene) -> tuple[Acted, ...]:
    """Every act that can come next, as the user's seat would see it."""
    ledger, seat = scene.sure_ledger, scene.setup.seat
    events: dict[Acted, None] = {}
    for move in ledger.choices().values():
        seen = [event.seen_by(seat) for event, _ in _ways(ledger, move)]
        events |= dict.fromkeys([event for event in seen if event.shell] or seen)
    return tuple(events)


def line_of(event: Acted) -> str:
    """The line that narrates an event."""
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


def _ways(ledger: Ledger, move: int) -> Iterator[tuple[Acted, Step]]:
    return ((e, step) for e, step in ways(ledger, move).items() if isinstance(e, Acted))


def _read(scene: Scene, verb: str, words: Words) -> _Report:
    copy, mover = words.copy(), scene.ledger.mover
    if verb in ("shot", "shoot"):
        name = words.next("a target (self or a seat)")
        target = mover if name == "self" else Seat.parse(name)
        shell = Shell[words.read("live or blank", _read_shell).upper()]
        return _Report(Move(target=None if target is mover else target), shell)
    item = words.item() if verb == "use" else Item.parse("beer" if verb == "eject" else verb)
    owner = None
    if item is Item.ADRENALINE and words:
        owner = Seat(1 - mover) if scene.ledger.seats == 2 else None
        owner = named if (named := words.seat_if_any()) is not None else owner
        if owner is None or owner is mover:
            raise NotationError("name the other seat that is robbed, as in: use adr p2 saw")
        item = words.item()
    victim = words.seat_if_any() if item in (Item.HANDCUFFS, Item.JAMMER) else None
    return _read_result(_Report(Move(item, victim, owner, copy)), words, mover is scene.setup.seat)


def _read_result(report: _Report, words: Words, own: bool) -> _Report:
    item = report.move.item
    if item is Item.BEER:
        return replace(report, shell=Shell[words.read("live or blank", _read_shell).upper()])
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
        shell = Shell[words.read("live or blank", _read_shell).upper()]
        return replace(report, offset=number - 1, shell=shell)
    if item is Item.INVERTER and words:
        if (word := words.rest()) != BLIND:
            raise NotationError(f"{word!r} is more than an inverter takes: it shows nothing")
        return replace(report, blind=True)
    return replace(report, unseen=not own)


def _find_move(scene: Scene, wanted: Move) -> int:
    """The engine's code for a move whose victim, if there is no choice, may be left out."""
    ledger = scene.ledger
    slot = _slot_of(scene, wanted)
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


def _slot_of(scene: Scene, move: Move) -> int:
    if move.item is None:
        return 0
    mover = scene.ledger.mover
    owner = mover if move.stolen_from is None else move.stolen_from
    if owner is not mover:
        slot_in(scene.position.seat(mover).hand, mover, Item.ADRENALINE, None)
    return slot_in(scene.position.seat(owner).hand, owner, move.item, move.copy)


def slot_in(hand: tuple[Item, ...], owner: Seat, item: Item, copy: int | None) -> int:
    """Where a copy of an item lies. By default it is the first."""
    slots = [slot for slot, held in enumerate(hand) if held is item]
    if len(slots) < (copy or 1):
        raise IllegalMoveError(f"{owner} has no {item.label}{f' #{copy}' if slots else ''}")
    return slots[(copy or 1) - 1]


def _after(scene: Scene, ledger: Ledger, event: Acted, step: Step) -> Scene:
    seen = event.seen_by(scene.setup.seat)
    minds = script.follow(scene.minds, ledger, step.move, seen)
    following = ledger.branch()
    following.enter_step(step.move, step.branch, step.after)
    private = f" {seen.private_text.capitalize()}." if seen.private_text else ""
    after = replace(
        scene, ledger=following, minds=minds, said=line_of(event), told=seen.public_text + private
    )
    if minds or not scene.minds:
        return after
    note = "This shell does not fit what the script says that the dealer's earlier acts meant."
    if ledger.dealer_to_move and str(event.move) not in (
        acts := script.expected(scene.minds, ledger)
    ):
        note = f"The script expected him to {' or '.join(acts)}. Are the hands in the right order?"
    return replace(after.with_fresh_minds(), note=note)


def _invert_blindly(scene: Scene, move: int) -> Scene:
    ledger = scene.ledger
    position = edits.toggle_flag(scene.position, "inverted").replace(dealer_plan=None)
    paid = unpack(pay_for(ledger.state, move), ledger.rules, ledger.maxima)
    for seat, state in paid.by_seat():
        position = position.replace_seat(seat, hand=state.hand)
    event = Acted(ledger.mover, unpack_move(move, ledger.state))
    return replace(
        scene.corrected(position),
        said=f"{line_of(event)} {BLIND}",
        told=event.public_text,
        note="The script inverts only a blank, and the dealer seems to have inverted a live shell.",
    )


def _why_not(scene: Scene, report: _Report) -> str:
    position, at = scene.position, report.offset or 0
    if report.healed is not None:
        return f"under these rules medicine never {'works' if report.healed else 'fails'}"
    if report.move.item is Item.PHONE:
        events = [e for e, _ in _ways(scene.sure_ledger, _find_move(scene, report.move))]
        named = sorted({event.offset + 1 for event in events if event.offset is not None})
        if at + 1 not in named:
            can = f"can name shell {', '.join(map(str, named))}" if named else "says nothing"
            return f"with {len(position.tube)} in the gun, the phone {can} (the chamber is 1)"
    shell = f"shell {at + 1}" if at else "the chamber"
    shell = "the inverted chamber" if position.tube.inverted and not at else shell
    if at in dict(position.seat(scene.setup.seat).known):
        return f"{shell} cannot be {report.shell}: it is known to be the other type"
    tube = position.tube
    counts = f"{tube.live} live and {tube.blank} blank are left"
    return f"{shell} cannot be {report.shell}: {counts}" + (
        ", counting those seen elsewhere" if position.shell_types() else ""
    )
