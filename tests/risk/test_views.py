import json
import random
import re
from html import unescape

import pytest

from buckshot.common.formatting import percent
from buckshot.risk import Map, Phase, Rules, conquest_chance, read_log, saves
from buckshot.risk.journal import card_name
from buckshot.risk.session import Session
from buckshot.risk.views.play import PlayView
from buckshot.risk.views.replay import ReplayView
from buckshot.views.base.tasks import SerialRunner
from tests.views.page import Page, click

PEOPLE = {"Ann": "person", "Bo": "person"}
RING = Map(
    tuple("ABCDEFGH"), [[(n - 1) % 8, (n + 1) % 8] for n in range(8)], [("All", 2, range(8))]
)


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


def play(*arguments, **options):
    view = PlayView(SerialRunner(), *arguments, **options)
    view.runner.wait()
    return view


def resume(path):
    view = play()
    send(view, "resume", str(path))
    return view


def send(view, *message):
    view.receive(*message)
    view.runner.wait()


def unfinished():
    return [saved.path for saved in saves.FOLDER.list_saves().saves]


def clicks(view):
    """Return the messages of the clickable territories, and of the buttons below the map."""
    board, moves = re.split('data-region="bs-risk-(?:moves|side)"', view.markup())[:2]
    lands = re.findall(r'bs-marker bs-open"[^>]*data-territory="(\d+)"', board)
    buttons = re.findall(r'<button[^>]*data-message="([^"]*)"', moves)
    return [["pick", int(land)] for land in lands] + [json.loads(unescape(b)) for b in buttons]


def at_first_attack():
    view = play(PEOPLE, Rules.toolkit(map=RING, starting_troops=6), seed=1)
    while view.snapshot.state.phase is not Phase.ATTACK:
        send(view, *clicks(view)[0])
    return view


def click_at_random(other, most_clicks):
    rules, rng = Rules.board_game(map=RING, starting_troops=6), random.Random(4)
    view = play({"Ann": "person", "Bo": other}, rules, seed=4, pace=0)
    weights, sent = {"pass": 0.05, "fight": 10, "count": 0.3}, []
    while not view.session.is_over and len(sent) < most_clicks:
        offered = clicks(view)
        sent += rng.choices(offered, [weights.get(name, 1) for name, *_ in offered])
        send(view, *sent[-1])
        assert "bs-faults" not in view.markup()
    return view, {name for name, *_ in sent}


def test_whatever_two_people_are_offered_is_legal():
    assert click_at_random("person", 300)[1] >= {"pick", "count", "fight", "confirm", "pass"}


def test_a_game_is_clicked_to_its_end_and_replayed():
    view, sent = click_at_random("attacker", 1000)
    assert "trade" in sent
    assert "conquered the world" in view.markup() and "buckshot risk view" in view.markup()

    [path] = saves.FOLDER.path.iterdir()
    assert read_log(path).actions == view.session.saved().actions and str(path) in view.markup()

    replay = ReplayView(SerialRunner(), view.session.log())
    click(replay, "Last")
    assert replay.state.winner == view.snapshot.state.winner and " is out" in replay.markup()
    figure = json.loads(unescape(re.search('data-figure="([^"]*)"', replay.markup())[1]))
    lands = figure["data"][2 * view.snapshot.state.winner + 1]["y"]
    assert (lands[0], lands[-1]) == (0, 8)
    assert "bs-risk-map" in replay.still()


def test_the_odds_are_shown_before_any_die_is_rolled():
    view = at_first_attack()
    before = view.snapshot.state
    send(view, "pick", 0)
    send(view, "pick", 1)
    chance = conquest_chance(before.troops[0] - 1, before.troops[1])
    assert f"{percent(chance)} to conquer" in view.markup() and view.snapshot.state == before
    send(view, "confirm", "ATTACK")
    assert sum(view.snapshot.state.troops) == sum(before.troops) - 2


def test_cards_are_shown_only_on_request_at_a_shared_screen():
    session = Session(PEOPLE, Rules.board_game(), seed=2)
    while not all((snapshot := session.snapshot()).state.hands):
        session.play(snapshot.actions[0])
    session.saved().save("game.json")
    view = resume("game.json")
    assert not re.search("Cannon|Horse|Soldier|Wildcard", view.markup())
    send(view, "reveal")
    assert (
        card_name(view.snapshot.state, view.snapshot.state.hands[view.snapshot.state.mover][0])
        in view.markup()
    )


def test_saving_and_resuming(tmp_path):
    view = at_first_attack()
    (tmp_path / "risk-game.json").write_text("my thesis", encoding="utf-8")
    send(view, "save")
    assert "not an earlier save of this game" in view.markup()
    send(view, "file", "ours.json")
    send(view, "save")
    assert resume("ours.json").snapshot.state == view.snapshot.state
    fresh = play()
    assert "Ann v Bo" in fresh.markup()
    send(fresh, "resume", str(unfinished()[0]))
    assert fresh.snapshot.state == view.snapshot.state


def test_autosave_keeps_a_game_that_another_window_has_played_on():
    first = play(PEOPLE, seed=1)
    send(first, "pick", 0)
    second = resume(*unfinished())
    send(first, "pick", 1)
    send(second, "pick", 2)
    [copy] = (path for path in unfinished() if b"claim 2" in path.read_bytes())
    assert len(unfinished()) == 2
    send(resume(copy), "pick", 3)
    assert len(unfinished()) == 2 and not copy.exists()


def test_a_game_that_cannot_be_saved_says_so(tmp_path):
    (tmp_path / "data").touch()
    view = play(PEOPLE)
    send(view, "pick", 0)
    assert "This game is not being saved" in view.markup()


def test_a_save_is_deleted_only_once_that_is_agreed():
    send(play({"<b>": "person", "Bo": "person"}), "pick", 0)
    view, [file] = play(), unfinished()
    send(view, "delete saved", "agree", file.name)
    for label in ("Delete <b> v Bo", "Keep this game", "Delete <b> v Bo"):
        click(view, label)
    assert file.exists() and "for good?" in Page(view).text and "<b>" not in view.markup()
    click(view, "Delete this game for good")
    assert not file.exists() and file.name not in view.markup()
    assert "Deleted 1 game" in Page(view).text


def test_a_click_is_ignored_while_an_agent_is_moving():
    view = play({"Ann": "person", "Bot": "attacker"}, seed=1)
    view.receive("pick", 0)
    view.receive("pick", 1)
    assert len(view.session.saved().actions) == 1
    view.runner.wait()
    assert len(view.session.saved().actions) == 2


@pytest.mark.parametrize("steps", range(4))
def test_leaving_while_agents_move_closes_the_session_once(steps, monkeypatch):
    closed = []
    monkeypatch.setattr(Session, "close", lambda session: closed.append(session))
    view = PlayView(SerialRunner(), {"A": "attacker", "B": "attacker"})
    session = view.session
    for _ in range(steps):
        view.runner.step()
    click(view, "New game")
    with pytest.raises(RuntimeError, match="every task has ended"):
        view.runner.wait_until(lambda: False)
    assert closed == [session] and "A new game of RISK" in view.markup()


def test_a_failed_agent_can_be_replaced():
    view = play({"<Bot>": lambda state, rng: 1 / 0, "Ann": "person"}, pace=0)
    assert "&lt;Bot&gt; failed: ZeroDivisionError" in view.markup()
    send(view, "hand over", "attacker")
    assert view.snapshot.state.mover == 1 and not saves.FOLDER.path.exists()
    assert "<Bot>" not in view.markup() + view.still()


@pytest.mark.parametrize(
    ("message", "error"),
    [
        (("seat", 1, "name", "You"), "two players are called"),
        (("seat", 1, "name", " "), "needs a name"),
        (("seat", 1, "kind", "agent file"), "is not an agent"),
        (("set", "seed", "-1"), "seed"),
        (("set", "map", "missing.zip"), "cannot read missing.zip"),
    ],
)
def test_the_form_names_what_is_wrong(message, error):
    view = play()
    send(view, *message)
    send(view, "start")
    assert view.session is None and error in view.markup().partition("bs-faults")[2]


def test_the_form_seats_up_to_eight():
    view = play()
    for _ in range(9):
        send(view, "add")
    send(view, "start")
    assert view.snapshot.state.players == 8
