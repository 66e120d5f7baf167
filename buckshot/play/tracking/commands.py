"""The lines that set up, correct and advance a run. See docs/reference/notation.md."""

from __future__ import annotations

import difflib
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from buckshot.common.errors import IllegalMoveError, NotationError, PositionError
from buckshot.common.settings import whole
from buckshot.engine import deals
from buckshot.knowledge.request import choose_opponent
from buckshot.model import edits
from buckshot.model.events import Loaded
from buckshot.model.items import Item
from buckshot.model.opponents import SCRIPTED_DEALER, read_opponent
from buckshot.model.position import MAX_CHARGES, Position, Tube
from buckshot.model.rule_values import Load
from buckshot.model.rules import read_mode, read_reloads
from buckshot.model.seats import Seat
from buckshot.model.wording import public_words
from buckshot.play.replay import enter
from buckshot.play.runs import Carry, empty_table
from buckshot.play.table import read_seats
from buckshot.play.tracking import acts
from buckshot.play.tracking.state import RunSettings, RunState
from buckshot.play.tracking.words import Words

_read_maximum = whole(1, MAX_CHARGES)


def apply(run: RunState, line: str) -> RunState:
    """Return the state after one line of narration."""
    words = Words(line)
    run = replace(run, assumes_live=False, line="", text="", caption="", note="")
    actor, verb = words.seat_if_any(), words.next("a command")
    if verb in acts.VERBS:
        return acts.act(run, actor, verb, words)
    if verb not in COMMANDS:
        close = difflib.get_close_matches(verb, [*COMMANDS, *acts.VERBS], n=1)
        hint = f"did you mean {close[0]}?" if close else "help lists the commands"
        raise NotationError(f"unknown command {verb!r} ({hint})")
    if actor is not None:
        raise NotationError(f"a seat goes after {verb}, not before it")
    after = COMMANDS[verb](run, words)
    words.finish()
    note = " ".join(filter(None, (after.note, _foreign_items_note(run, after))))
    return replace(
        after, line=line, text=after.text or line, caption=after.caption or line, note=note
    )


def load_line(event: Loaded) -> str:
    """Return the line that narrates a load with its deal."""
    hands = zip(Seat, event.dealt, strict=False)
    dealt = (f" {seat}={','.join(map(str, items))}" for seat, items in hands if items)
    return f"load {event.live}L{event.blank}B{''.join(dealt)}"


def likely_loads(run: RunState) -> tuple[tuple[int, int], ...]:
    """Return the live and blank counts that the rules can give next, smallest load first."""
    rules = run.seated_rules
    loads: tuple[Load, ...] = rules.loads
    if rules.load_order == "sequence":
        loads = (deals.draw_load(run.ledger.load + 1, (), rules, float)[0],)
    return tuple(sorted({(load.live, load.blank) for load in loads}, key=lambda n: (sum(n), n)))


def _foreign_items_note(before: RunState, after: RunState) -> str:
    """Return a note if a line leaves more items on the table that the rules never deal."""
    added = _foreign_items(after) - _foreign_items(before)
    names = " or ".join(item.label for item in sorted(added))
    return f"These rules deal no {names}. Is the mode right?" if added else ""


def _foreign_items(run: RunState) -> Counter[Item]:
    rules = run.seated_rules
    dealt = rules.dealt_items
    return Counter(item for seat in run.position.seats for item in seat.hand if item not in dealt)


def _load(run: RunState, words: Words) -> RunState:
    counts = re.fullmatch(r"(\d)l(\d)b", words.next("a load such as 2L3B"), re.ASCII)
    if counts is None:
        raise NotationError("write a load as its live and blank shells, such as 2L3B")
    if run.ledger.is_over:
        raise IllegalMoveError("the round is over (next starts another)")
    live, blank, notes = int(counts[1]), int(counts[2]), []
    if not run.awaits_load:
        notes.append(f"It replaces the {run.position.tube} that the gun still held.")
        run = _with_empty_tube(run)
    while words:
        name, _, items = words.next("a deal").partition("=")
        run = _give(run, Words(f"{name} {items}"))
    if (live, blank) not in likely_loads(run):
        notes.append("The rules do not give this load here.")
    ledger, event = run.ledger.branch(), Loaded(run.ledger.load + 1, live, blank, run.pending)
    enter(ledger, event)
    loaded = replace(run, ledger=ledger, pending=((),) * ledger.seats).reset_dealer_states()
    return replace(
        loaded, text=str(event), caption=public_words(event, run.names), note=" ".join(notes)
    )


def _with_empty_tube(run: RunState) -> RunState:
    table = run.table()
    seats = tuple(replace(state, known=(), phoned=()) for state in table.seats)
    table = table.replace(seats=seats, tube=Tube(), dealer_plan=None, dealer_dosed=False)
    if run.ledger.steps or table.load > 1:
        return run.corrected(table)
    return run.continued_as(RunState.opening(run.settings, table, new_round=True))


def _set(run: RunState, words: Words) -> RunState:
    fresh = RunState.opening(run.settings, Position.parse(words.rest()), new_round=False)
    if run.ledger.is_over:
        return replace(fresh, round=run.round, serial=run.serial + 1)
    return run.continued_as(fresh)


def _with_settings(run: RunState, settings: RunSettings) -> RunState:
    ledger, table = run.ledger, run.table()
    table.seat(settings.seat)  # Raises if there is no such seat.
    opponent = choose_opponent(settings.rules, ledger.seats, settings.seat, settings.opponent)
    if (settings.rules, opponent) == (ledger.rules, ledger.opponent):
        settings.request(ledger.view(settings.seat))  # Raises if the settings do not fit.
        return replace(run, settings=settings)
    memories = {each.rules.dealers_habit("dealer_beer_memory") for each in (settings, ledger)}
    if opponent != SCRIPTED_DEALER or len(memories) > 1:
        table = table.replace(dealer_plan=None, dealer_dosed=False)
    if settings.seat is not run.settings.seat:
        own = ledger.view(settings.seat).seat(settings.seat)
        table = table.replace_seat(settings.seat, known=own.known, phoned=())
    return run.corrected(table, settings)


def _mode(run: RunState, words: Words) -> RunState:
    settings = run.settings.in_mode(words.read("mode", read_mode))
    if run.ledger.load:
        return _with_settings(run, settings)
    seats = run.ledger.seats if settings.rules.multiplayer else max(2, settings.seat + 1)
    table, note = empty_table(settings.rules, seats), ""
    if run.table() not in (table, empty_table(run.settings.rules, seats)) or run.round > 1:
        note = f"The mode starts afresh, with {seats} seats on {table.seats[0].charges} charges."
    return replace(run.corrected(table, settings), round=1, note=note)


def _rule(run: RunState, words: Words) -> RunState:
    name = words.next("a rule's name").removeprefix("--").replace("-", "_")
    value, settings = f"{words.next('its value')} {words.rest()}".strip(), run.settings
    changes = tuple((dict(settings.rule_changes) | {name: value}).items())
    rules = settings.rules.replace(**{name: value})
    return _with_settings(run, replace(settings, rules=rules, rule_changes=changes))


def _choice(name: str, reader: Callable[[str], object]) -> Callable[[RunState, Words], RunState]:
    def choose(run: RunState, words: Words) -> RunState:
        chosen = words.read(name, reader)
        return _with_settings(run, replace(run.settings, **{name: chosen}))  # type: ignore[arg-type]

    return choose


def _give(run: RunState, words: Words) -> RunState:
    seat, items = words.seat(), words.items()
    labels = ", ".join(item.label for item in items)
    text, caption = f"{seat} gets {labels}.", f"{run.names.does(seat, 'get')} {labels}."
    return replace(run.with_hand(seat, run.hand(seat) + items), text=text, caption=caption)


def _take(run: RunState, words: Words) -> RunState:
    copy, seat, item = words.copy(), words.seat(), words.item()
    hand = run.hand(seat)
    slot = acts.slot_in(hand, seat, item, copy)
    taken = run.with_hand(seat, hand[:slot] + hand[slot + 1 :])
    caption = f"{run.names.does(seat, 'give')} up {item.label}."
    return replace(taken, text=f"{seat} gives up {item.label}.", caption=caption)


def _order(run: RunState, words: Words) -> RunState:
    seat, items = words.seat(), words.items()
    if sorted(items) != sorted(hand := run.hand(seat)):
        held = " ".join(map(str, hand)) or "nothing"
        raise PositionError(f"an order lists exactly what {seat} holds: {held}")
    return run.with_hand(seat, items)


def _edit(change: Callable[[Position, Words], Position]) -> Callable[[RunState, Words], RunState]:
    return lambda run, words: run.corrected(change(run.table(), words))


def _hp(table: Position, words: Words) -> Position:
    seat = words.seat()
    charges = words.read("charges", whole(0, table.seat(seat).maximum))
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


def _round(run: RunState, words: Words) -> RunState:
    return replace(run, round=words.read("the round's number", whole(1, 999)))


def _next(run: RunState, words: Words) -> RunState:
    if not run.ledger.is_over:
        raise IllegalMoveError("the round is not over (new abandons it and starts a new run)")
    following = run.next_round
    settings = run.settings.in_mode(following.stage) if following.stage else run.settings
    return _begin(run, settings, words, following.number, following.carry(run.ledger))


def _double(run: RunState, words: Words) -> RunState:
    if not run.may_double:
        raise IllegalMoveError("doubling comes after winning the third round of a set")
    return _next(run, words)


def _begin(
    run: RunState, settings: RunSettings, words: Words, number: int, carry: Carry
) -> RunState:
    charges = words.read("charges", _read_maximum) if words else None
    table = empty_table(settings.rules, run.ledger.seats, charges, carry)
    fresh = RunState.opening(settings, table, new_round=True)
    started = fresh.ledger.started
    fresh = replace(fresh, text=str(started), caption=public_words(started, fresh.names))
    return replace(fresh, round=number, serial=run.serial + 1, carry=carry)


COMMANDS: dict[str, Callable[[RunState, Words], RunState]] = {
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
    "new": lambda run, words: _begin(run, run.settings, words, 1, Carry()),
}
