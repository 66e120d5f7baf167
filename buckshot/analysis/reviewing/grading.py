"""`review`: splits a round's result into the cost of each decision, and luck."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from dataclasses import replace
from typing import TypedDict, Unpack, overload

from buckshot.analysis.batches.results import Batch
from buckshot.analysis.reviewing.habits import BatchReview, review_batch
from buckshot.analysis.reviewing.results import GradedMove, Moment, Review
from buckshot.common.errors import FileFormatError, PositionError
from buckshot.common.jobs.options import JobOptions
from buckshot.common.jobs.progress import Progress, reporting
from buckshot.common.slices import Slices
from buckshot.common.storage import PathLike
from buckshot.common.usage import recorded
from buckshot.engine.state import MOVER, shared
from buckshot.knowledge.request import make_request
from buckshot.knowledge.steps import UNSEEN
from buckshot.model.events import Acted, Loaded
from buckshot.model.limits import SESSION_LIMITS, Limits
from buckshot.model.opponents import SCRIPTED_DEALER
from buckshot.model.position import Position
from buckshot.model.seats import Seat
from buckshot.play.ledger import Ledger
from buckshot.play.record import Record
from buckshot.play.replay import enter
from buckshot.play.round import Round
from buckshot.play.table import Table
from buckshot.play.tracking.tracker import upgraded
from buckshot.solver.advice import Advice
from buckshot.solver.advise import advise_in_slices
from buckshot.solver.search import run_search

Reviewable = Record | Table | Round | PathLike
_Seen = tuple[Acted | Loaded, ...]


class _Options(TypedDict, total=False):
    seat: Seat | str | None
    reloads: int | None
    node_limit: int
    memory: int
    cancel: threading.Event | None
    threads: int | None
    progress: Progress


@overload
def review(played: Batch, **options: Unpack[_Options]) -> BatchReview: ...
@overload
def review(played: Reviewable, **options: Unpack[_Options]) -> Review: ...
@recorded
def review(
    played: Reviewable | Batch,
    *,
    seat: Seat | str | None = None,
    reloads: int | None = None,
    node_limit: int = SESSION_LIMITS.node_limit,
    memory: int = SESSION_LIMITS.memory,
    cancel: threading.Event | None = None,
    threads: int | None = None,
    progress: Progress = "Reviewing",
) -> Review | BatchReview:
    """Judge one seat's decisions, each on what that seat had seen by then.

    Args:
        played: A `Record`, the path of one, a `Table` or a `Round`. It need not be finished. Or
            a `Batch` that kept its rounds, whose mistakes are then grouped into habits.
        seat: The seat to review. By default the person's own, or the first that can be judged.
        reloads, node_limit, memory, cancel: As for `advise`, for each position.
        threads, progress: As for `batch`. Only a batch's review uses them.
    """
    limits = Limits(node_limit, memory)
    if isinstance(played, Batch):
        job = JobOptions(threads, progress=progress)
        return run_search(review_batch(played, seat, limits, reloads, job), cancel)
    return run_search(review_in_slices(record_of(played), seat, limits, reloads), cancel)


def review_in_slices(
    record: Record,
    seat: Seat | str | None,
    limits: Limits,
    reloads: int | None = None,
    progress: Progress = None,
) -> Slices[Review]:
    """Compute a `review`, yielding between slices. `progress` counts its positions."""
    record = upgraded(record)
    chosen = _reviewed_seat(record, seat)
    parts = [part for part in record.parts if _why_not_recorded(part.replay(), chosen) is None]
    unrecorded = len(record.parts) - len(parts)
    # A correction before the first move only changes where the round starts.
    while parts[1:] and not any(isinstance(event, Acted) for event in parts[0].events):
        del parts[0]
    positions: list[tuple[Record, _Seen, Position]] = []
    for part in parts:
        yield
        last_view = positions[-1][2] if positions else None
        positions += [(part, *moment) for moment in _moments(part, chosen, last_view)]
    moments: list[Moment] = []
    before: Advice | None = None
    with reporting(progress, len(positions)) as advance:
        for part, events, view in positions:
            yield
            request = make_request(view, part.rules, part.opponent, chosen, reloads)
            advice = yield from advise_in_slices(request, limits)
            moments.append(_moment(events, advice, before, part))
            before = advice
            advance(resumed=False)
    return Review(record, chosen, tuple(moments), unrecorded)


def _moment(events: _Seen, advice: Advice, before: Advice | None, part: Record) -> Moment:
    """Attribute the change since `before` to a decision and luck, or else to a correction."""
    moment = Moment(
        events, advice.position, advice.value, 0.0, None, advice.complete, part.rules, part.opponent
    )
    if before is None:
        return moment
    change = advice.value - before.value
    if not events:
        return replace(moment, correction=change)
    decision = _decision(before, events[0])
    return replace(moment, decision=decision, luck=change + (decision.loss if decision else 0.0))


def record_of(played: Reviewable) -> Record:
    if isinstance(played, Record):
        return played
    if isinstance(played, Table | Round):
        return played.record()
    if isinstance(played, str | os.PathLike):
        return Record.load(played)
    raise FileFormatError(f"a review needs a Record, its path, a Table or a Round, not {played!r}")


def reviewable_seats(record: Record) -> list[Seat]:
    """Return the seats that `review` accepts, with the person's own first."""
    seats = [seat for seat in Seat if _why_not_reviewable(record, seat) is None]
    return sorted(seats, key=lambda seat: seat is not record.seat)


def _reviewed_seat(record: Record, seat: Seat | str | None) -> Seat:
    if seat is None:
        seat = record.replay(1).started.seat if record.seat is None else record.seat
    if seat is None:
        seat = next(iter(reviewable_seats(record)), Seat.P1)
    seat = Seat.parse(seat)
    if reason := _why_not_reviewable(record, seat):
        raise PositionError(f"{seat} cannot be reviewed: {reason}")
    return seat


def _why_not_reviewable(record: Record, seat: Seat) -> str | None:
    # A person may have tracked part of the round from another seat, and that part is left out.
    parts = [record] if seat is record.seat else record.parts
    for part in reversed(parts):
        if reason := _why_not_recorded(part.replay(), seat):
            return reason
    resumable = record.seed is not None and record.winner is None
    if resumable and record.seat not in (None, seat):
        return f"what it has seen is secret from {record.seat} until the round ends"
    return None


def _why_not_recorded(ledger: Ledger, seat: Seat) -> str | None:
    """Return why a ledger lacks the seat's own decisions, or what they were based on."""
    if seat >= ledger.seats:
        return f"the table has {ledger.seats} seats"
    if ledger.opponent == SCRIPTED_DEALER and seat is Seat.P2:
        return "it is the scripted dealer, who decides nothing"
    start = ledger.started.truth or ledger.started.position
    own, types = start.seat(seat), start.shell_types()
    lookers = {shared(step.before, MOVER) for step in ledger.steps if step.branch == UNSEEN}
    if seat in lookers or own.phoned or any(offset not in types for offset, _ in own.known):
        return "the record does not hold what it saw"
    return None


def _moments(
    record: Record, seat: Seat, before: Position | None
) -> Iterator[tuple[_Seen, Position]]:
    """Yield the events that `seat` saw in each `Moment`, with its view after them.

    `before` is its view just before the correction that starts this part, if one does.
    """
    # A load that replaces the shells left in the gun belongs to the correction, and is no luck.
    opens_with_load = any(isinstance(event, Loaded) for event in record.events[1:2])
    first = 2 if before and len(before.tube) and opens_with_load else 1
    ledger = record.replay(first)
    seen: list[Acted | Loaded] = []
    view = ledger.view(seat)
    if before or not opens_with_load:
        yield (), view
    for event in record.events[first:]:
        if not view.seat(seat).alive:
            return
        enter(ledger, event)
        if not isinstance(event, Acted | Loaded):
            continue
        seen.append(event.seen_by(seat) if isinstance(event, Acted) else event)
        view = ledger.view(seat)
        if not _is_mid_turn(event, view, seat):
            yield tuple(seen), view
            seen = []
    if seen:
        yield tuple(seen), view


def _is_mid_turn(event: Acted | Loaded, view: Position, seat: Seat) -> bool:
    """Whether another seat has used an item and is still to shoot. A view cannot show its plan."""
    if isinstance(event, Loaded) or event.seat is seat or event.move.item is None:
        return False
    return view.turn is event.seat and len(view.tube) > 0 and not view.is_over


def _decision(advice: Advice, event: Acted | Loaded) -> GradedMove | None:
    if not isinstance(event, Acted) or event.seat is not advice.seat:
        return None
    return GradedMove.of(event.move, advice)
