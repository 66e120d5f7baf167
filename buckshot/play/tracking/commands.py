"""The lines that set up, correct and advance a run. docs/tracking.md describes the language."""

from __future__ import annotations

import difflib
import re
from collections.abc import Callable
from dataclasses import replace

from buckshot.common import settings
from buckshot.common.errors import IllegalMoveError, NotationError, PositionError
from buckshot.engine import deals
from buckshot.knowledge.request import choose_opponent
from buckshot.model import edits
from buckshot.model.events import Loaded
from buckshot.model.opponents import SCRIPTED_DEALER, read_opponent
from buckshot.model.position import MAX_CHARGES, Position, Tube
from buckshot.model.rule_values import Load
from buckshot.model.rules import read_mode, read_reloads
from buckshot.model.seats import Seat
from buckshot.play.replay import enter
from buckshot.play.table import Carry, read_seats
from buckshot.play.tracking import acts
from buckshot.play.tracking.scene import Scene, Setup, empty_table
from buckshot.play.tracking.words import Words

_STAGE_AFTER = {"story1": "story2", "story2": "story3", "story3": "story1"}

_read_maximum = settings.whole(1, MAX_CHARGES)


def apply(scene: Scene, line: str) -> Scene:
    """The scene after one line."""
    words, scene = Words(line), replace(scene, said="", told="", note="")
    actor, verb = words.seat_if_any(), words.next("a command")
    if verb in acts.VERBS:
        return acts.act(scene, actor, verb, words)
    if verb not in COMMANDS:
        close = difflib.get_close_matches(verb, [*COMMANDS, *acts.VERBS], n=1)
        hint = f"did you mean {close[0]}?" if close else "help lists the commands"
        raise NotationError(f"unknown command {verb!r} ({hint})")
    if actor is not None:
        raise NotationError(f"a seat goes after {verb}, not before it")
    after = COMMANDS[verb](scene, words)
    words.finish()
    return replace(after, said=line, told=after.told or line)


def load_line(event: Loaded) -> str:
    """The line that narrates a load with its deal."""
    hands = zip(Seat, event.dealt, strict=False)
    dealt = (f" {seat}={','.join(map(str, items))}" for seat, items in hands if items)
    return f"load {event.live}L{event.blank}B{''.join(dealt)}"


def likely_loads(scene: Scene) -> tuple[tuple[int, int], ...]:
    """The live and blank counts that the rules can give next, smallest load first."""
    rules = scene.setup.rules.for_seats(scene.ledger.seats)
    loads: tuple[Load, ...] = rules.loads
    if rules.load_order == "sequence":
        loads = (deals.draw_load(scene.ledger.load + 1, (), rules, float)[0],)
    return tuple(sorted({(load.live, load.blank) for load in loads}, key=lambda n: (sum(n), n)))


def _load(scene: Scene, words: Words) -> Scene:
    counts = re.fullmatch(r"(\d)l(\d)b", words.next("a load such as 2L3B"), re.ASCII)
    if counts is None:
        raise NotationError("write a load as its live and blank shells, such as 2L3B")
    if scene.ledger.is_over:
        raise IllegalMoveError("the round is over (next starts another)")
    live, blank, notes = int(counts[1]), int(counts[2]), []
    if not scene.awaits_load:
        notes.append(f"It replaces the {scene.position.tube} that the gun still held.")
        scene = _emptied(scene)
    while words:
        name, _, items = words.next("a deal").partition("=")
        scene = _give(scene, Words(f"{name} {items}"))
    if (live, blank) not in likely_loads(scene):
        notes.append("The rules do not give this load here.")
    ledger, event = scene.ledger.branch(), Loaded(scene.ledger.load + 1, live, blank, scene.pending)
    enter(ledger, event)
    loaded = replace(scene, ledger=ledger, pending=((),) * ledger.seats).with_fresh_minds()
    return replace(loaded, told=str(event), note=" ".join(notes))


def _emptied(scene: Scene) -> Scene:
    table = scene.table()
    seats = tuple(replace(state, known=(), phoned=()) for state in table.seats)
    table = table.replace(seats=seats, tube=Tube(), dealer_plan=None, dealer_dosed=False)
    if scene.ledger.steps or table.load > 1:
        return scene.corrected(table)
    fresh = Scene.opening(scene.setup, table, new_round=True)
    return replace(fresh, round=scene.round, serial=scene.serial)


def _set(scene: Scene, words: Words) -> Scene:
    fresh = Scene.opening(scene.setup, Position.parse(words.rest()), new_round=False)
    return replace(fresh, round=scene.round, serial=scene.serial + scene.ledger.is_over)


def _with_setup(scene: Scene, setup: Setup) -> Scene:
    ledger, table = scene.ledger, scene.table()
    table.seat(setup.seat)
    opponent = choose_opponent(setup.rules, ledger.seats, setup.seat, setup.opponent)
    if (setup.rules, opponent) == (ledger.rules, ledger.opponent):
        setup.request(ledger.view(setup.seat))
        return replace(scene, setup=setup)
    if opponent != SCRIPTED_DEALER or setup.rules.dealer_brain != ledger.rules.dealer_brain:
        table = table.replace(dealer_plan=None, dealer_dosed=False)
    if setup.seat is not scene.setup.seat:
        own = ledger.view(setup.seat).seat(setup.seat)
        table = table.replace_seat(setup.seat, known=own.known, phoned=())
    return scene.corrected(table, setup)


def _mode(scene: Scene, words: Words) -> Scene:
    setup = scene.setup.in_mode(words.read("mode", read_mode))
    if scene.ledger.load:
        return _with_setup(scene, setup)
    seats = scene.ledger.seats if setup.rules.multiplayer else max(2, setup.seat + 1)
    return replace(scene.corrected(empty_table(setup.rules, seats), setup), round=1)


def _rule(scene: Scene, words: Words) -> Scene:
    name = words.next("a rule's name").removeprefix("--").replace("-", "_")
    value, setup = f"{words.next('its value')} {words.rest()}".strip(), scene.setup
    typed = tuple((dict(setup.typed) | {name: value}).items())
    rules = setup.rules.replace(**{name: value})
    return _with_setup(scene, replace(setup, rules=rules, typed=typed))


def _choice(name: str, reader: Callable[[str], object]) -> Callable[[Scene, Words], Scene]:
    def choose(scene: Scene, words: Words) -> Scene:
        chosen = words.read(name, reader)
        return _with_setup(scene, replace(scene.setup, **{name: chosen}))  # type: ignore[arg-type]

    return choose


def _give(scene: Scene, words: Words) -> Scene:
    seat, items = words.seat(), words.items()
    told = f"{seat} gets {', '.join(item.label for item in items)}."
    return replace(scene.with_hand(seat, scene.hand(seat) + items), told=told)


def _take(scene: Scene, words: Words) -> Scene:
    copy, seat, item = words.copy(), words.seat(), words.item()
    hand = scene.hand(seat)
    slot = acts.slot_in(hand, seat, item, copy)
    taken = scene.with_hand(seat, hand[:slot] + hand[slot + 1 :])
    return replace(taken, told=f"{seat} gives up {item.label}.")


def _order(scene: Scene, words: Words) -> Scene:
    seat, items = words.seat(), words.items()
    if sorted(items) != sorted(hand := scene.hand(seat)):
        held = " ".join(map(str, hand)) or "nothing"
        raise PositionError(f"an order lists exactly what {seat} holds: {held}")
    return scene.with_hand(seat, items)


def _edit(change: Callable[[Position, Words], Position]) -> Callable[[Scene, Words], Scene]:
    return lambda scene, words: scene.corrected(change(scene.table(), words))


def _hp(table: Position, words: Words) -> Position:
    seat = words.seat()
    charges = words.read("charges", settings.whole(0, table.seat(seat).maximum))
    return edits.set_charges(table, seat, charges)


def _charges(table: Position, words: Words) -> Position:
    full = words.read("charges", _read_maximum)
    return table.replace(seats=[replace(s, charges=full, maximum=full) for s in table.seats])


def _cuff(table: Position, words: Words) -> Position:
    seat = words.seat()
    return table if table.seat(seat).cuffed else edits.toggle_cuffed(table, seat)


def _uncuff(table: Position, words: Words) -> Position:
    freed = table.replace_seat(words.seat(), cuffed=False, skipped=False)
    return freed.replace(restraint_used=table.restraint_used and any(s.cuffed for s in freed.seats))


def _round(scene: Scene, words: Words) -> Scene:
    return replace(scene, round=words.read("the round's number", settings.whole(1, 999)))


def _next(scene: Scene, words: Words) -> Scene:
    if not scene.ledger.is_over:
        raise IllegalMoveError("the round is not over (new gives it up, and starts a new run)")
    setup, number, carry = scene.setup, scene.round + 1, Carry()
    mode = setup.rules.mode
    if mode in _STAGE_AFTER:
        setup, number = setup.in_mode(_STAGE_AFTER[mode] if scene.won else mode), 1
    elif scene.may_double:
        carry = Carry(scene.ledger.hands, list_cigs=scene.position.list_cigs)
    elif setup.rules.random_first_turn:
        carry = Carry(first=scene.ledger.first_out)
    elif not scene.won:
        number = 1
    return _begin(scene, setup, words, number, carry)


def _double(scene: Scene, words: Words) -> Scene:
    if not scene.may_double:
        raise IllegalMoveError("doubling comes after winning the third round of a set")
    return _next(scene, words)


def _begin(scene: Scene, setup: Setup, words: Words, number: int, carry: Carry) -> Scene:
    charges = words.read("charges", _read_maximum) if words else None
    table = empty_table(setup.rules, scene.ledger.seats, charges)
    table = table.replace(turn=carry.first or Seat.P1, list_cigs=carry.list_cigs)
    for seat, hand in zip(Seat, carry.hands, strict=False):
        table = table.replace_seat(seat, hand=hand)
    fresh = Scene.opening(setup, table, new_round=True)
    told = str(fresh.ledger.started)
    return replace(fresh, round=number, serial=scene.serial + 1, carry=carry, told=told)


COMMANDS: dict[str, Callable[[Scene, Words], Scene]] = {
    "set": _set,
    "pos": _set,
    "load": _load,
    "seat": _choice("seat", Seat.parse),
    "mode": _mode,
    "opponent": _choice("opponent", read_opponent),
    "reloads": _choice("reloads", read_reloads),
    "rule": _rule,
    "seats": _edit(lambda table, w: edits.set_seat_count(table, w.read("seats", read_seats))),
    "charges": _edit(_charges),
    "hp": _edit(_hp),
    "give": _give,
    "take": _take,
    "order": _order,
    "turn": _edit(lambda table, words: edits.give_turn(table, words.seat())),
    "cuff": _edit(_cuff),
    "uncuff": _edit(_uncuff),
    "saw": _edit(lambda table, _: edits.toggle_flag(table, "sawed")),
    "invert": _edit(lambda table, _: edits.toggle_flag(table, "inverted")),
    "round": _round,
    "next": _next,
    "double": _double,
    "new": lambda scene, words: _begin(scene, scene.setup, words, 1, Carry()),
}
