"""The ranked moves of the latest request, searched in the background."""

from __future__ import annotations

from html import escape

from buckshot.common.errors import BuckshotError
from buckshot.draw import advice as drawing
from buckshot.draw import forms
from buckshot.draw.markup import div, text
from buckshot.knowledge.ignored import ignored_notes, item_notes
from buckshot.knowledge.request import Request
from buckshot.model.limits import ADVICE_LIMITS, Limits
from buckshot.model.names import NOTATION, SeatNames
from buckshot.solver.advice import Advice
from buckshot.solver.advise import advise_in_slices, first_look_request
from buckshot.solver.search import SearchCancelled, compile_kernels, is_compiled
from buckshot.views.base.tasks import Runner, call, compute, sleep
from buckshot.views.base.view import View, region

COMPILING = "Compiling the solver. This happens once, and takes about half a minute…"

# Smaller searches that run beside a slow one: the seconds to wait before each, and its node limit.
_FIRST_LOOKS = ((0.04, 50_000), (0.5, 2_000_000))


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
        self._full_search, self._first_looks = self.task_slot(), self.task_slot()

    def ask(
        self, request: Request, limits: Limits | None = None, names: SeatNames = NOTATION
    ) -> None:
        """Cancel the search in progress, grey out its answer, and start on this request."""
        self.request, self._names, self.state = request, names, "searching"
        self._status = "Searching…" if is_compiled() else COMPILING
        self._outcome = SearchCancelled()  # Replaced when the search ends.
        self._first_looks.cancel()
        self._full_search.start(self._search(request, limits or ADVICE_LIMITS))

    def cancel(self) -> None:
        self._full_search.cancel()
        self._first_looks.cancel()

    def wait(self) -> Advice:
        """Wait for the final advice for the latest request and return it, or raise its error."""
        with self.runner.lock:
            self._full_search.wait()
            if isinstance(self._outcome, Exception):
                raise self._outcome
            return self._outcome

    def show_error(self, error: Exception) -> None:
        self._first_looks.cancel()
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
        await call(lambda _task: compile_kernels())
        looks = list(_FIRST_LOOKS)
        if sum(len(seat.phoned) for seat in request.position.seats) > 1:
            # Enumerating the calls' outcomes holds the GIL, so show a first ranking beforehand.
            await self._look(request, looks.pop(0)[1])
        self._first_looks.start(self._look_deeper(request, looks))
        self._outcome = advice = await compute(advise_in_slices(request, limits))
        self._first_looks.cancel()
        self._show(advice, "done", "Ranked moves")

    async def _look_deeper(self, request: Request, looks: list[tuple[float, int]]) -> None:
        for seconds, node_limit in looks:
            await sleep(seconds)
            if await self._look(request, node_limit):
                return

    async def _look(self, request: Request, node_limit: int) -> bool:
        """Show a provisional ranking. Return whether a longer look would add nothing."""
        try:
            simpler = first_look_request(request)
            advice = await compute(advise_in_slices(simpler, Limits(node_limit)))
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
