"""The part of publishing that runs inside a notebook's kernel, before and after its cells."""

from __future__ import annotations

import json
import os
from html import escape
from typing import Any

from buckshot.common.usage import Usage, record_into
from buckshot.draw.markup import div, text
from buckshot.model.rules import Rules
from buckshot.publish.charts import chart_markup

# "live" or "still" while a notebook runs to be published. A widget then waits for its results.
PUBLISHING = "BUCKSHOT_PUBLISHING"

_usage = Usage(Rules)


def begin(shell: Any, *, live: bool) -> None:
    """Make widgets and charts render statically, and start recording rules and seeds."""
    os.environ[PUBLISHING] = "live" if live else "still"
    os.environ["PLOTLY_RENDERER"] = "plotly_mimetype"
    html = shell.display_formatter.formatters["text/html"]
    html.for_type_by_name("ipywidgets.widgets.widget", "Widget", _static_html)
    # ipykernel may run each cell in a context of its own.
    shell.events.register("pre_run_cell", lambda _cell: record_into(_usage))


def finish() -> None:
    """Print the rules and seeds that were used, as JSON."""
    rules = [[repr(rules), rules.fingerprint] for rules in _usage.rules]
    print(json.dumps({"rules": rules, "seeds": list(_usage.seeds)}))


def _static_html(widget: Any) -> str:
    """Return a widget's own static HTML, or else render its children or its value."""
    if hasattr(widget, "to_plotly_json"):
        return chart_markup(json.loads(widget.to_json()))
    bundle = widget._repr_mimebundle_() or {}
    if drawn := (bundle[0] if isinstance(bundle, tuple) else bundle).get("text/html"):
        return str(drawn)
    if hasattr(widget, "children"):
        return div("parts", *map(_static_html, widget.children))
    if hasattr(widget, "outputs"):
        # Only the front end knows what an Output widget has captured.
        return f"<!--outputs of {widget.model_id}-->"
    if widget._model_name in ("HTMLModel", "HTMLMathModel"):
        return div("", widget.value)
    value = getattr(widget, "label", None) or getattr(widget, "value", "")
    label = f"{getattr(widget, 'description', '')} {'' if isinstance(value, bytes) else value}"
    if label.strip():
        return text("bs-chip", label.strip())
    return div("bs-note", escape(f"{type(widget).__name__} works only in the notebook."))
