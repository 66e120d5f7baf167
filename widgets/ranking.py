"""The ranked moves of the latest query, searched in the background."""

from __future__ import annotations

import threading
from concurrent.futures import Future, wait
from html import escape
from typing import Any

import anywidget
import traitlets
from plotly.offline import get_plotlyjs

import buckshot as bs
from buckshot import solver
from buckshot.draw import advice as drawing
from buckshot.draw.markup import div, text
from buckshot.widgets import forms
from buckshot.widgets.query import Query
from buckshot.widgets.surface import static_text

FIRST_LOOK_NODES = 300_000

_COMPILING = "Compiling the solver. This happens once, and takes about half a minute…"
_NOTHING = {"state": "empty", "status": "", "above": "", "chart": None, "below": ""}


class Ranking(anywidget.AnyWidget):  # type: ignore[misc]
    """Shows the answer to the last query that it was asked, and never an earlier one's.

    `view["state"]` is `empty`, `searching`, `provisional`, `done` or `refused`. Its styles come
    with any `Surface` on the page.
    """

    _esm = static_text("redraw.js", "ranking.js")
    _plotly_js = traitlets.Unicode().tag(sync=True)

    view = traitlets.Dict(_NOTHING).tag(sync=True)

    def __init__(self) -> None:
        self._cancel = threading.Event()
        self._answer: Future[bs.Advice] = Future()
        self._answer.set_exception(bs.BuckshotError("nothing has been asked yet"))
        self._showing = threading.Lock()
        # One search at a time, so that fast clicking cannot hold several tables in memory.
        self._searching = threading.Lock()
        super().__init__(_plotly_js=get_plotlyjs())
        self.add_class("bs-ranking")

    def ask(self, query: Query) -> None:
        """Cancel the search under way, grey out its answer, and start on this query."""
        status = "Searching…" if solver.is_compiled() else _COMPILING
        with self._showing:
            self._cancel.set()
            self._cancel, self._answer = threading.Event(), Future()
            self.view = self.view | {"state": "searching", "status": text("bs-note", status)}
            job = (query, self._cancel, self._answer)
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

    def _search(self, query: Query, cancel: threading.Event, answer: Future[bs.Advice]) -> None:
        try:
            with self._searching:
                if cancel.is_set():
                    raise bs.SearchCancelled
                advice = query.advise(cancel, node_limit=FIRST_LOOK_NODES)
                if not advice.complete:
                    self._show(cancel, _answer_view(advice, provisional=True))
                    advice = query.advise(cancel)
            self._show(cancel, _answer_view(advice, provisional=False))
            answer.set_result(advice)
        except Exception as error:  # Nobody would see it raised in this thread.
            self._show(cancel, _refusal_view(error))
            answer.set_exception(error)

    def _show(self, cancel: threading.Event, view: dict[str, Any]) -> None:
        with self._showing:
            if not cancel.is_set():
                self.view = view


def _answer_view(advice: bs.Advice, *, provisional: bool) -> dict[str, Any]:
    in_full = div("bs-note bs-assumptions", escape(advice.full_assumptions))
    table = drawing.moves_markup(advice)
    return {
        "state": "provisional" if provisional else "done",
        "status": text(
            "bs-note", "A first look. Searching deeper…" if provisional else "Ranked moves"
        ),
        "above": drawing.headline_markup(advice, provisional=provisional),
        "chart": drawing.advice_chart(advice) if advice.moves else None,
        "below": (
            drawing.assumptions_markup(advice)
            + forms.details("All assumptions", in_full)
            + (forms.details("As a table", table) if table else "")
        ),
    }


def _refusal_view(error: Exception) -> dict[str, Any]:
    known = isinstance(error, bs.BuckshotError)
    faults = error.faults if isinstance(error, bs.BuckshotError) else [repr(error)]
    status = text("bs-note", "This cannot be ranked as it stands" if known else "The search failed")
    return _NOTHING | {"state": "refused", "status": status, "above": forms.fault_list(faults)}
