"""The core and the views give the same answers with only numpy, and no thread."""

import re
import subprocess
import sys

MINIMAL_HOST = """
import sys, threading
for name in ("numba", "llvmlite", "ipywidgets", "anywidget", "traitlets", "pandas", "plotly"):
    sys.modules[name] = None
def refuse(thread):
    raise RuntimeError("can't start new thread")
threading.Thread.start = refuse
"""

SESSION = """
import importlib, pkgutil
import buckshot as bs
import buckshot.risk.views, buckshot.views
for package in (buckshot.views, buckshot.risk.views):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)

from buckshot.knowledge.request import make_request
from buckshot.model.limits import Limits
from buckshot.play.setup import Setup
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.editor.view import EditorView
from buckshot.views.review import ReviewView
from buckshot.views.rounds.base import RoundOptions
from buckshot.views.rounds.play import PlayView
from buckshot.views.rounds.watch import WatchView
from buckshot.views.track.view import TrackView
from tests.views.page import Page, click

def show(view):
    view.runner.wait()
    assert not view.errors, view.errors
    print(Page(view).text)

line = "p1=2/3[saw,mg] p2=2/3[beer,phone] tube=2L2B"
print(bs.advise(line))

tracker = bs.Tracker()
tracker.tell("give p1 mg", "give p2 saw", "load 1L2B", "use mg live")
print(tracker.advise())
show(TrackView(SerialRunner(), tracker))

table = bs.Table(seed=3)
while not table.is_over:
    table.play("shoot p2") if table.mover is bs.Seat.P1 else table.play_dealer()
print(*table.record().events)
print(bs.play_round(["solver", "dealer"], bs.Rules.game(items_per_load=1), seed=2).record())

editor = EditorView(SerialRunner(), make_request(line))
click(editor, "Give p1 Cigarettes")
show(editor)
editor.receive("explain", "shoot p2")
show(editor)

story = Setup(bs.Rules.game("story1"), seed=5)
play = PlayView(SerialRunner(), story, RoundOptions(Limits()))
play.runner.wait()
click(play, "Shoot the dealer")
show(play)
watch = WatchView(SerialRunner(), story, RoundOptions(Limits()))
show(watch)
review = ReviewView(SerialRunner())
review.show(watch.record)
show(review)
"""


def run(script, folder, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(folder))
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return re.sub(r"\d\d \w{3} \d\d:\d\d", "WHEN SAVED", done.stdout)


def test_a_minimal_host_gives_the_same_answers(tmp_path, monkeypatch, compiled_kernels):
    full = run(SESSION, tmp_path / "full", monkeypatch)
    assert full.count("Ranked moves") == 3
    assert run(MINIMAL_HOST + SESSION, tmp_path / "minimal", monkeypatch) == full
