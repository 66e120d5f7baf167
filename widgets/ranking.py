"""The ranked moves of the latest query, searched in the background."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from html import escape
from itertools import pairwise
from typing import Any

import traitlets

import buckshot as bs
from buckshot import solver
from buckshot.draw import advice as drawing
from buckshot.draw.controls import Action, button
from buckshot.draw.markup import div, text
from buckshot.knowledge.request import Request
from buckshot.model.limits import ADVICE_LIMITS
from buckshot.solver.advise import first_look_request
from buckshot.widgets import forms
from buckshot.widgets.chart import PlotlyWidget
from buckshot.widgets.query import advise_on
from buckshot.widgets.surface import static_text

# Rougher searches beside a slow one: the seconds to wait before each, and its most states.
_LOOKS = ((0.04, 50_000), (0.5, 2_000_000))

COMPILING = "Compiling the solver. This happens once, and takes about half a minute…"
_NOTHING = {"state": "empty", "status": "", "above": "", "chart": None, "picks": "", "below": ""}


class Ranking(PlotlyWidget):
    """Shows the answer to the last query that it was asked, and never an earlier one's.

    `view["state"]` is `empty`, `searching`, `provisional`, `done` or `refused`. Its styles come
    with any `Surface` on the page. With `on_explain`, each move is a button that calls it with the
    move's label.
    """

    _esm = static_text("redraw.js", "plotly.js", "ranking.js")

    view = traitlets.Dict(_NOTHING).tag(sync=True)

    def __init__(self, on_explain: Callable[[str], None] | None = None) -> None:
        self._on_explain = on_explain
        self._cancel = threading.Event()
        self._answer: Future[bs.Advice] = Future()
        self._answer.set_exception(bs.BuckshotError("nothing has been asked yet"))
        self._showing = threading.Lock()
        # One search at a time, so that fast clicking cannot hold several tables in memory.
        self._searching = threading.Lock()
        super().__init__("bs-ranking")
        self.on_msg(self._receive)

    def ask(self, query: Request, node_limit: int = ADVICE_LIMITS.node_limit) -> None:
        """Cancel the search under way, grey out its answer, and start on this query."""
        status = "Searching…" if solver.is_compiled() else COMPILING
        with self._showing:
            self._cancel.set()
            self._cancel, self._answer = threading.Event(), Future()
            self.view = self.view | {"state": "searching", "status": text("bs-note", status)}
            job = (query, node_limit, self._cancel, self._answer)
        threading.Thread(target=self._search, args=job, daemon=True).start()

    def wait(self) -> bs.Advice:
        """The final answer to the last query, once it is there. A refusal is raised."""
        # Short waits, because on Windows a long one cannot be interrupted.
        while True:
            answer = self._answer
            if wait([answer], timeout=0.1).done and answer is self._answer:
                return answer.result()

    def close(self) -> None:
        self._cancel.set()
        super().close()

    def _receive(self, _widget: object, message: Any, _buffers: object) -> None:
        if self._on_explain and message[0] == "explain":
            self._on_explain(message[1])

    def _view_of(self, advice: bs.Advice, caveat: str = "") -> dict[str, Any]:
        view = _answer_view(advice, caveat)
        explains = self._on_explain and advice.moves
        return view | {"picks": _picks_markup(advice, view["chart"]) if explains else ""}

    def _search(
        self, query: Request, node_limit: int, cancel: threading.Event, answer: Future[bs.Advice]
    ) -> None:
        try:
            with self._searching:
                if cancel.is_set():
                    raise bs.SearchCancelled
                solver.compile_kernels()
                with self._looking_meanwhile(query, node_limit, cancel):
                    advice = advise_on(query, node_limit, cancel)
            self._show(cancel, self._view_of(advice))
            answer.set_result(advice)
        except Exception as error:  # Nobody would see it raised in this thread.
            self._show(cancel, _refusal_view(error))
            answer.set_exception(error)

    @contextlib.contextmanager
    def _looking_meanwhile(
        self, query: Request, node_limit: int, cancel: threading.Event
    ) -> Iterator[None]:
        looks = [(seconds, min(nodes, node_limit)) for seconds, nodes in _LOOKS]
        over = threading.Event()
        if sum(len(seat.phoned) for seat in query.position.seats) > 1:
            # Listing how these calls could have gone is slow, and holds up every other thread.
            _, nodes = looks.pop(0)
            self._look(query, nodes, cancel, cancel)

        def look_until_over() -> None:
            for seconds, nodes in looks:
                if over.wait(seconds) or self._look(query, nodes, cancel, over):
                    break

        looking = threading.Thread(target=look_until_over, daemon=True)
        looking.start()
        try:
            yield
        finally:
            over.set()
            looking.join()

    def _look(
        self, query: Request, nodes: int, cancel: threading.Event, stop: threading.Event
    ) -> bool:
        """Show a provisional ranking, and say whether a longer look would add nothing."""
        try:
            rough = first_look_request(query)
            advice = advise_on(rough, nodes, stop)
        except (bs.BuckshotError, bs.SearchCancelled):  # The real search reports any fault.
            return True
        left_out = "" if rough == query else ", without what other seats have seen"
        self._show(cancel, self._view_of(advice, f"A first look{left_out}."))
        return advice.complete

    def _show(self, cancel: threading.Event, view: dict[str, Any]) -> None:
        with self._showing:
            if not cancel.is_set():
                self.view = view


def _answer_view(advice: bs.Advice, caveat: str) -> dict[str, Any]:
    """A ranking with a `caveat` is provisional."""
    provisional = bool(caveat)
    in_full = div("bs-note bs-assumptions", escape(advice.full_assumptions))
    table = drawing.moves_markup(advice)
    return {
        "state": "provisional" if provisional else "done",
        "status": text("bs-note", f"{caveat} Searching deeper…" if caveat else "Ranked moves"),
        "above": drawing.headline_markup(advice, provisional=provisional),
        "chart": drawing.advice_chart(advice) if advice.moves else None,
        "below": (
            drawing.assumptions_markup(advice)
            + forms.details("All assumptions", in_full)
            + (forms.details("As a table", table) if table else "")
        ),
    }


def _picks_markup(advice: bs.Advice, chart: dict[str, Any]) -> str:
    """A button over each bar, whose place on the chart's y axis is in pixels."""
    rows = " ".join(f"{end - start}fr" for start, end in pairwise([0, *chart["data"][0]["y"]]))
    height = chart["layout"]["height"] - chart["layout"]["margin"]["b"]
    actions = (Action(f"Explain {row.move}", ("explain", str(row.move))) for row in advice.moves)
    buttons = (button("", action, text("", "why?")) for action in actions)
    return div("", *buttons, style=f"height:{height}px;grid-template-rows:{rows}")


def _refusal_view(error: Exception) -> dict[str, Any]:
    known = isinstance(error, bs.BuckshotError)
    faults = error.faults if isinstance(error, bs.BuckshotError) else [repr(error)]
    status = text("bs-note", "This cannot be ranked as it stands" if known else "The search failed")
    return _NOTHING | {"state": "refused", "status": status, "above": forms.fault_list(faults)}
