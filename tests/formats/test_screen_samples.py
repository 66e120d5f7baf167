"""The screens that pages save. `screen-v1` is a data folder, with the rounds that they name."""

import json
import shutil
from pathlib import Path

import pytest

from buckshot import Rules, risk
from buckshot.risk.views.play import PlayView
from buckshot.risk.views.replay import ReplayView
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.dealer_fields import dealer_texts
from buckshot.views.tabs import TABS
from buckshot.views.workbench import WorkbenchView
from buckshot.web import server
from buckshot.web.screens import SavedScreen

SAMPLES = Path(__file__).parent


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    shutil.copytree(SAMPLES / "screen-v1", tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    return tmp_path


def restored(name, view):
    SavedScreen(name, view, lambda _drawing: None)
    return view


def test_workbench_version_1():
    workbench = restored("app", WorkbenchView(SerialRunner()))
    errors = {tab: workbench[tab].errors for tab in TABS}
    workbench.runner.wait()
    assert errors == dict.fromkeys(TABS, ())

    request = workbench["Advise"].request
    assert str(request.position) == "p1=2/4[saw,mg] p2=2/4 tube=1L2B turn=p1"
    assert (request.rules, request.opponent) == (Rules.game("story2", saw_damage=3), "solver")
    assert str(workbench["Track"].tracker.position) == (
        "p1=3/3[saw] p2=3/3[beer,cuff] tube=2L3B turn=p1 known=p1:0L"
    )
    assert str(workbench["Play"].position) == (
        "p1=2/2[adr,phone,cuff,mg] p2=2/2[adr,phone,cig,med] tube=2L3B turn=p1"
    )
    assert str(workbench["Watch"].position) == (
        "p1=2/2[adr,phone,cuff,mg] p2=2/2[adr,med] tube=1L3B turn=p2 phoned=p2@4"
    )

    stored = json.loads((SAMPLES / "screen-v1/screens/app.json").read_text("utf-8"))["state"]
    state = workbench.saved_state()
    assert state["tab"] == "Review"
    for tab in ("Play", "Watch"):
        stored["tabs"][tab]["form"] |= dealer_texts(Rules.game())
    for tab in TABS:
        # Resuming a round moves it to a new file.
        keys = stored["tabs"][tab].keys() - {"round", "file"}
        assert {key: state["tabs"][tab][key] for key in keys} == {
            key: stored["tabs"][tab][key] for key in keys
        }


def test_risk_board_version_1(data_folder, monkeypatch):
    # A real screen has its game's full path, which a sample cannot hold.
    shutil.copy(SAMPLES / "risk-game-v2.json", data_folder)
    monkeypatch.chdir(data_folder)
    board = restored("risk-play", PlayView(SerialRunner()))
    state = board.saved_state()
    assert board.errors == ()
    assert Path(state["game"]).is_file()
    assert (state["paused"], state["pace"], state["form"]["seed"]) == (True, 0.5, "7")


def test_risk_replay_version_1():
    log = risk.read_log(SAMPLES / "risk-log-v1.log")
    replay = restored("risk-view", ReplayView(SerialRunner(), log))
    assert (replay.state, replay.controls.pace) == (log.states[5], 0.5)


def test_server_version_1(data_folder):
    (data_folder / "screens/servers").mkdir()
    shutil.copy(SAMPLES / "server-v1.json", data_folder / "screens/servers/app.json")
    sockets, secret = server._listen("app", 0)
    for socket in sockets:
        socket.close()
    assert secret == "sample"
