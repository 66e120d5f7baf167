import json
import random
import re
from html import unescape

import pytest

from buckshot import BuckshotError
from buckshot.draw.advice import percent
from buckshot.risk import Map, Phase, Rules, conquest_chance, saves
from buckshot.risk.journal import card_name
from buckshot.risk.session import Session
from buckshot.widgets import RiskPlay, RiskReplay

PEOPLE = {"Ann": "person", "Bo": "person"}
RING = Map(
    tuple("ABCDEFGH"), [[(n - 1) % 8, (n + 1) % 8] for n in range(8)], [("All", 2, range(8))]
)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


def send(widget, *message):
    widget._top._receive(None, list(message), None)
    widget.wait()


def page(widget):
    return "".join(getattr(child, "markup", "") for child in widget.children)


def clicks(widget):
    """The messages of the map's open territories and of the buttons below it."""
    lands = re.findall(r'bs-marker bs-open"[^>]*data-territory="(\d+)"', widget._board.markup)
    buttons = re.findall(r'<button[^>]*data-message="([^"]*)"', widget._moves.markup)
    return [["pick", int(land)] for land in lands] + [json.loads(unescape(b)) for b in buttons]


def at_first_attack():
    widget = RiskPlay(PEOPLE, Rules.toolkit(map=RING, starting_troops=6), seed=1)
    while widget.state.phase is not Phase.ATTACK:
        send(widget, *clicks(widget)[0])
    return widget


def click_at_random(other, most_clicks):
    rules, rng = Rules.board_game(map=RING, starting_troops=6), random.Random(4)
    widget = RiskPlay({"Ann": "person", "Bo": other}, rules, seed=4, pace=0)
    weights, sent = {"pass": 0.05, "fight": 10, "count": 0.3}, []
    while widget.log is None and len(sent) < most_clicks:
        offered = clicks(widget)
        sent += rng.choices(offered, [weights.get(name, 1) for name, *_ in offered])
        send(widget, *sent[-1])
        assert "bs-faults" not in page(widget)
    return widget, {name for name, *_ in sent}


def test_whatever_two_people_are_offered_is_legal():
    assert click_at_random("person", 300)[1] >= {"pick", "count", "fight", "confirm", "pass"}


def test_a_game_is_clicked_to_its_end_and_replayed():
    widget, sent = click_at_random("attacker", 1000)
    assert "trade" in sent
    assert "conquered the world" in page(widget) and "buckshot risk view" in page(widget)

    replay = RiskReplay(widget.log)
    replay.index = len(widget.log.actions)
    assert replay.state.winner == widget.state.winner and " is out" in page(replay)
    lands = replay._chart.figure["data"][2 * widget.state.winner + 1]["y"]
    assert (lands[0], lands[-1]) == (0, 8)
    assert "bs-risk-map" in replay._repr_mimebundle_()["text/html"]
    with pytest.raises(BuckshotError, match="index"):
        replay.index = -1


def test_the_odds_are_shown_before_any_die_is_rolled():
    widget = at_first_attack()
    before = widget.state
    send(widget, "pick", 0)
    send(widget, "pick", 1)
    chance = conquest_chance(before.troops[0] - 1, before.troops[1])
    assert f"{percent(chance)} to conquer" in page(widget) and widget.state == before
    send(widget, "confirm", "ATTACK")
    assert sum(widget.state.troops) == sum(before.troops) - 2


def test_cards_are_shown_only_on_request_at_a_shared_screen():
    session = Session(PEOPLE, Rules.board_game(), seed=2)
    while not all((snapshot := session.snapshot()).state.hands):
        session.play(snapshot.actions[0])
    session.saved().save("game.json")
    widget = RiskPlay.resume("game.json")
    assert not re.search("Cannon|Horse|Soldier|Wildcard", page(widget))
    send(widget, "reveal")
    assert card_name(widget.state, widget.state.hands[widget.state.mover][0]) in page(widget)


def test_saving_and_resuming(tmp_path):
    widget = at_first_attack()
    (tmp_path / "risk-game.json").write_text("my thesis", encoding="utf-8")
    send(widget, "save")
    assert "not an earlier save of this game" in page(widget)
    send(widget, "file", "ours.json")
    send(widget, "save")
    assert RiskPlay.resume("ours.json").state == widget.state
    fresh = RiskPlay()
    assert "Ann v Bo" in page(fresh)
    send(fresh, "resume", str(saves.list_unfinished()[0][0].path))
    assert fresh.state == widget.state


def test_a_failed_agent_can_be_replaced():
    widget = RiskPlay({"<Bot>": lambda state, rng: 1 / 0, "Ann": "person"}, pace=0)
    widget.wait()
    assert "&lt;Bot&gt; failed: ZeroDivisionError" in page(widget)
    send(widget, "hand over", "attacker")
    assert widget.state.mover == 1 and not saves.folder().exists()
    assert "<Bot>" not in page(widget) + widget._repr_mimebundle_()["text/html"]


@pytest.mark.parametrize(
    ("message", "fault"),
    [
        (("seat", 1, "name", "You"), "two players are called"),
        (("seat", 1, "name", " "), "needs a name"),
        (("seat", 1, "kind", "agent file"), "is not an agent"),
        (("set", "seed", "-1"), "seed"),
        (("set", "map", "missing.zip"), "cannot read missing.zip"),
    ],
)
def test_the_form_names_what_is_wrong(message, fault):
    widget = RiskPlay()
    send(widget, *message)
    send(widget, "start")
    assert widget.state is None and fault in page(widget).partition("bs-faults")[2]


def test_the_form_seats_up_to_eight():
    widget = RiskPlay()
    for _ in range(9):
        send(widget, "add")
    send(widget, "start")
    assert widget.state.players == 8
