"""The static site's Python and WebAssembly kernels agree with this process's."""

import json

import pytest

import buckshot as bs
from benchmarks.openings import OPENINGS
from benchmarks.static_host import static_host
from tests.solver.test_reference_cases import ROWS

QUICK_STATES = 200_000  # of the C++ solver

FUNCTIONS = """
import json
import buckshot as bs

def advice(line, rules, options):
    found = bs.advise(line, bs.Rules.from_dict(rules), memory=128, threads=1, **options)
    moves = {str(row.move): row.value for row in found.moves}
    return {"value": found.value, "states": found.states, **moves}

def seeded_round(players, mode, seed):
    played = bs.play_round(players, bs.Rules.game(mode), seed=seed, node_limit=20_000)
    return [str(event) for event in played.record().events]

def memory():
    from buckshot.model.limits import ADVICE_LIMITS, PLAYER_LIMITS, SESSION_LIMITS
    return max(limits.memory for limits in (ADVICE_LIMITS, PLAYER_LIMITS, SESSION_LIMITS))

def call(text):
    name, *arguments = json.loads(text)
    return json.dumps(globals()[name](*arguments))
"""


@pytest.fixture(scope="module")
def both(browser, site_folder):
    """Call one of `FUNCTIONS` in the page's worker and here, and return both results."""
    here = {}
    exec(FUNCTIONS, here)
    with static_host(site_folder) as host, browser.new_context() as context:
        page = context.new_page()
        page.goto(host)
        page.wait_for_selector(".bs-ranking[data-state=done]", timeout=300_000)
        [worker] = page.workers
        worker.evaluate("code => pyodide.runPython(code)", FUNCTIONS)

        def call(*message):
            text = json.dumps(message)
            there = worker.evaluate("text => pyodide.globals.get('call')(text)", text)
            return json.loads(there), json.loads(here["call"](text))

        yield call


def test_the_quick_reference_rows(both):
    rows = [row.values[0] for row in ROWS if row.values[0]["states"] < QUICK_STATES]
    assert len(rows) > 250
    for row in rows:
        rules = {"preset": "classic", "mode": row["mode"], **row["flags"]}
        options = {"opponent": row["opponent"], "reloads": row["reloads"]}
        page, python = both("advice", row["position"], rules, options)
        assert page == pytest.approx(python, abs=1e-9), row["position"]
        assert page["value"] == pytest.approx(row["value"], abs=1e-9)


def test_a_hundred_openings(both):
    for line in OPENINGS.read_text(encoding="utf-8").splitlines()[:100]:
        page, python = both("advice", line, {}, {})
        assert page == pytest.approx(python, abs=1e-9), line


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_openings_among_rivals(both, seats):
    for seed in range(10):
        table = bs.Table(bs.Rules.game("mp"), seats=seats, seed=seed)
        line, options = str(table.view(table.mover)), {"seat": str(table.mover)}
        page, python = both("advice", line, {"mode": "mp"}, options)
        assert page == pytest.approx(python, abs=1e-9), line


def test_the_deepest_recursion_fits_the_browser_s_stack(both):
    page, python = both("advice", "p1=20/20 p2=20/20 tube=1L2B", {"mode": "story1"}, {})
    assert page == pytest.approx(python, abs=1e-9)


@pytest.mark.parametrize(
    ("players", "mode", "seed"),
    [
        (["solver", "dealer"], "don", 11),
        (["baseline", "dealer"], "story3", 2**40),
        (["random", "solver", "baseline", "random"], "mp", 3),
    ],
)
def test_a_seeded_round_is_the_same_round(both, players, mode, seed):
    page, python = both("seeded_round", players, mode, seed)
    assert len(page) > 5 and page == python


def test_the_table_is_smaller_than_on_a_desktop(both):
    assert both("memory") == (128, 512)
