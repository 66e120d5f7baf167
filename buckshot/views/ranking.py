"""The ranked moves of the latest request, searched in the background."""

from __future__ import annotations

import contextlib
from html import escape

from buckshot.common.errors import BuckshotError
from buckshot.common.jobs.options import cores
from buckshot.common.slices import Slices
from buckshot.draw import advice as drawing
from buckshot.draw import forms
from buckshot.draw.markup import div, text
from buckshot.knowledge.ignored import ignored_notes, item_notes
from buckshot.knowledge.request import Request
from buckshot.model.limits import ADVICE_LIMITS, SMALL_TABLE_MEGABYTES, Limits
from buckshot.model.names import NOTATION, SeatNames
from buckshot.solver.advice import Advice
from buckshot.solver.advise import advise_in_slices, first_look_request
from buckshot.solver.search import SearchCancelled
from buckshot.solver.searches import search_class
from buckshot.views.base.tasks import Runner, call, compute, sleep
from buckshot.views.base.view import View, region
from buckshot.views.roles import default_opponent

COMPILING = "Compiling the solver. This happens once, and takes about half a minute…"

# A search that outlasts this many slices pauses for a first look, which would be slow to appear if
# the two took turns on one thread. A second look, a little later, does run beside it.
_SLICES_BEFORE_A_LOOK = 1
_FIRST_LOOK = Limits(50_000, SMALL_TABLE_MEGABYTES)
_SECOND_LOOK = Limits(2_000_000, SMALL_TABLE_MEGABYTES)
_SECONDS_BETWEEN_LOOKS = 0.5


class RankingView(View):
    """Shows the advice for the latest request, and never an earlier one's.

    With `explains`, each move is a button that sends `("explain", move)` to the enclosing view.

    Attributes:
        state: "empty", "searching", "provisional", "done" or "refused".
    """

    def __init__(self, runner: Runner, *, explains: bool = False) -> None:
        super().__init__(runner)
        self.state, self._status, self._body = "empty", "", ""
        self.request: Request | None = None
        self._explains, self._names = explains, NOTATION
        self._outcome: Advice | Exception = BuckshotError("nothing has been asked yet")
        self._full_search, self._second_look = self.task_slot(), self.task_slot()

    def ask(
        self, request: Request, limits: Limits | None = None, names: SeatNames = NOTATION
    ) -> None:
        """Cancel the search in progress, grey out its answer, and start on this request."""
        self.request, self._names, self.state = request, names, "searching"
        kind = search_class(request.opponent or default_opponent(request))
        self._status = "Searching…" if kind.is_compiled() else COMPILING
        self._outcome = SearchCancelled()  # Replaced when the search ends.
        self._second_look.cancel()
        self._full_search.start(self._search(request, limits or ADVICE_LIMITS))

    def cancel(self) -> None:
        self._full_search.cancel()
        self._second_look.cancel()

    def wait(self) -> Advice:
        """Wait for the final advice for the latest request and return it, or raise its error."""
        with self.runner.lock:
            self._full_search.wait()
            if isinstance(self._outcome, Exception):
                raise self._outcome
            return self._outcome

    def show_error(self, error: Exception) -> None:
        self._second_look.cancel()
        self.state, self._outcome = "refused", error
        if isinstance(error, BuckshotError):
            self._status, errors = "This position cannot be ranked", error.faults
        else:
            self._status, errors = "The search failed", (repr(error),)
        self._body = div("bs-above", forms.error_list(errors), aria_live="polite")

    def markup(self, *, reveal: bool = False) -> str:
        """Render the ranking. With `reveal`, it is scrolled into view when it appears."""
        status = div("bs-status", text("bs-note", self._status), role="status")
        return region(
            "bs-ranking",
            status,
            self._body,
            data_state=self.state,
            data_reveal=reveal and "ranking",
        )

    async def _search(self, request: Request, limits: Limits) -> None:
        await call(lambda _task: search_class(request.opponent_model).compile())
        with contextlib.closing(advise_in_slices(request, limits, threads=cores())) as search:
            advice = await compute(_result_within(search, _SLICES_BEFORE_A_LOOK))
            if advice is None:
                if not await self._look(request, _FIRST_LOOK):
                    self._second_look.start(self._look_again(request))
                advice = await compute(search)
        self._outcome = advice
        self._second_look.cancel()
        self._show(advice, "done", "Ranked moves")

    async def _look_again(self, request: Request) -> None:
        await sleep(_SECONDS_BETWEEN_LOOKS)
        await self._look(request, _SECOND_LOOK)

    async def _look(self, request: Request, limits: Limits) -> bool:
        """Show a provisional ranking. Return whether a longer look would add nothing."""
        try:
            simpler = first_look_request(request)
            advice = await compute(advise_in_slices(simpler, limits))
        except BuckshotError:  # The full search reports it.
            return True
        left_out = "" if simpler == request else ", without what other seats have seen"
        self._show(advice, "provisional", f"A first look{left_out}. Searching deeper…")
        return advice.complete

    def _show(self, advice: Advice, state: str, status: str) -> None:
        request, names = self.request, self._names
        headline = drawing.headline_markup(advice, names, provisional=state == "provisional")
        assert request is not None
        # A screen that names its seats shows no notation, so notes on its tokens are left out.
        notes = ignored_notes(request) if names == NOTATION else item_notes(request, names)
        headline += drawing.notes_markup(notes)
        in_full = div("bs-note bs-assumptions", escape(advice.full_assumptions))
        below = div(
            "bs-below",
            drawing.assumptions_markup(advice),
            forms.details("All assumptions", in_full),
            forms.details("As a table", drawing.moves_markup(advice, names))
            if advice.moves
            else "",
        )
        bars = drawing.bars_markup(advice, names, explains=self._explains)
        self.state, self._status = state, status
        self._body = div("bs-above", headline, aria_live="polite") + bars + below


def _result_within(search: Slices[Advice], slices: int) -> Slices[Advice | None]:
    """Run at most this many slices of a search, and return its advice if it has ended."""
    try:
        for _ in range(slices):
            yield next(search)
    except StopIteration as finished:
        advice: Advice = finished.value
        return advice
    return None
