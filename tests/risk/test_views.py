import json
import random
import re
from html import unescape
from pathlib import Path

import pytest

from buckshot import BuckshotError
from buckshot.common.formatting import percent
from buckshot.risk import (
    AGENTS,
    Action,
    Game,
    Log,
    Map,
    Phase,
    Rules,
    conquest_chance,
    read_log,
    saves,
)
from buckshot.risk.journal import JournalEntry, card_name
from buckshot.risk.session import Session
from buckshot.risk.views.play import PlayView
from buckshot.risk.views.replay import ReplayView
from buckshot.views.base.display import Display, controls_in
from buckshot.views.base.tasks import SerialRunner
from tests.views.page import Page, click
from tests.views.random_input import use_at_random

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
    controls = controls_in(board[board.index("bs-risk-board") :] + moves)
    messages = (tuple(control.message) for control in controls if not control.is_field)
    return list(dict.fromkeys(messages))


def land_message(view, land):
    found = re.search(rf'<path[^>]*data-territory="{land}"[^>]*>', view.markup())[0]
    return next((control.message for control in controls_in(found)), None)


def click_land(view, land):
    if message := land_message(view, land):
        send(view, *message)


def give_seat(view, number, kind):
    click(view, f"Who plays player {number}", kind)
    click(view, "Continue")
    view.runner.wait()


def reloaded(view):
    state, fresh = json.loads(json.dumps(view.saved_state())), play()
    fresh.restore(state)
    fresh.runner.cancel_all()
    return fresh


def resumed_by_command(path, **seats):
    view = play()
    view.resume_latest(path, seats)
    return view


def at_occupation():
    """Ann has clicked on territory 1 until it fell, and must say how many troops move in."""
    view = play(PEOPLE, Rules.toolkit(map=RING, starting_troops=20), seed=1)
    for land in range(8):
        click_land(view, land)
    while (state := view.snapshot.state).phase is not Phase.ATTACK:
        click_land(view, (0, 5)[state.mover])
    click_land(view, 0)
    while view.snapshot.state.phase is Phase.ATTACK:
        click_land(view, 1)
    assert view.snapshot.state.phase is Phase.OCCUPY
    return view


def at_first_attack():
    view = play(PEOPLE, Rules.toolkit(map=RING, starting_troops=6), seed=1)
    while view.snapshot.state.phase is not Phase.ATTACK:
        send(view, *clicks(view)[0])
    return view


def click_at_random(other, most_clicks):
    rules, rng = Rules.board_game(map=RING, starting_troops=6), random.Random(4)
    view = play({"Ann": "person", "Bo": other}, rules, seed=4, pace=0)
    weights, sent = {"pass": 0.05, "clear": 0.2, "fight": 10, "count": 0.3}, []
    while not view.session.is_over and len(sent) < most_clicks:
        offered = clicks(view)
        sent += rng.choices(offered, [weights.get(name, 1) for name, *_ in offered])
        send(view, *sent[-1])
        assert "bs-faults" not in view.markup()
    return view, {name for name, *_ in sent}


def test_whatever_two_people_are_offered_is_legal():
    assert click_at_random("person", 300)[1] >= {
        "claim",
        "place",
        "count",
        "fight",
        "roll",
        "move",
        "pass",
    }


def test_a_game_is_clicked_to_its_end_and_replayed():
    view, sent = click_at_random("attacker", 1000)
    assert "trade" in sent
    assert "conquered the world" in view.markup() and "buckshot risk view" in view.markup()

    [path] = saves.FOLDER.path.glob("*.log")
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
    click_land(view, 0)
    click_land(view, 1)
    chance = conquest_chance(before.troops[0] - 1, before.troops[1])
    assert f"{percent(chance)} to conquer" in view.markup() and view.snapshot.state == before
    click_land(view, 1)
    assert sum(view.snapshot.state.troops) == sum(before.troops) - 2


def test_cards_are_shown_only_on_request_at_a_shared_screen():
    session = Session(PEOPLE, Rules.board_game(), seed=2)
    while not all((snapshot := session.snapshot()).state.hands):
        session.play(snapshot.actions[0])
    session.saved().save("game.json")
    view = resume("game.json")
    assert not re.search("Cannon|Horse|Soldier|Wildcard", view.markup())
    click(view, "Show my cards")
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
    send(first, "claim", 0)
    second = resume(*unfinished())
    send(first, "claim", 1)
    send(second, "claim", 2)
    [copy] = (path for path in unfinished() if b"claim 2" in path.read_bytes())
    assert len(unfinished()) == 2
    send(resume(copy), "claim", 3)
    assert len(unfinished()) == 2 and not copy.exists()


def test_a_game_that_cannot_be_saved_says_so(tmp_path):
    (tmp_path / "data").touch()
    view = play(PEOPLE)
    send(view, "claim", 0)
    assert "This game is not being saved" in view.markup()


def test_a_save_is_deleted_only_once_that_is_agreed():
    send(play({"<b>": "person", "Bo": "person"}), "claim", 0)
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
    display = Display(view, lambda drawing: None)
    display.receive(1, ["claim", 0])
    display.receive(1, ["claim", 1])
    assert len(view.session.saved().actions) == 1
    view.runner.wait()
    assert len(view.session.saved().actions) == 2


def test_a_failed_agent_can_be_replaced():
    view = play({"<Bot>": lambda state, rng: 1 / 0, "Ann": "person"}, pace=0)
    assert "&lt;Bot&gt; failed: ZeroDivisionError" in view.markup()
    assert not saves.FOLDER.path.exists()
    give_seat(view, 1, "attacker")
    assert view.snapshot.state.mover == 1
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


def test_no_click_on_the_map_moves_troops_into_a_fallen_territory():
    view = at_occupation()
    before, display = view.session.saved(), Display(view, lambda drawing: None)
    for message in (["roll", 0, 1], ["fight", 0, 1], ["pass", "ATTACK", 0]):
        display.receive(1, message)
    assert view.session.saved() == before and not view.errors
    assert not any(land_message(view, land) for land in range(8))


def test_a_second_click_on_a_territory_to_fortify_does_not_end_the_turn():
    view = at_occupation()
    send(view, "move", "OCCUPY", 0, 1)
    click(view, "Stop attacking")
    for land in (1, 0, 0, 0):
        click_land(view, land)
    assert "Ann: fortify A from B" in Page(view).text


@pytest.mark.parametrize("typed", ["2", "99", "", "x"])
def test_a_refused_number_moves_nothing_however_often_move_is_pressed(typed):
    view = at_occupation()
    before = view.snapshot.state
    click(view, "Number of troops", typed)
    for label, *value in [["Move"], ["Pace of agents", "1.0"], ["Move"]]:
        click(view, label, *value)
        assert view.snapshot.state == before
        assert f"expected a whole number from 3 to {before.troops[0] - 1}" in Page(view).text
    click(view, "Number of troops", "4")
    click(view, "Move 4 troops")
    assert view.snapshot.state.troops[1] == 4


def test_a_refused_number_places_nothing():
    view = play(PEOPLE, Rules.toolkit(map=RING), seed=1)
    for land in range(8):
        click_land(view, land)
    before = view.snapshot.state
    click(view, "Number of troops", "500")
    click_land(view, 0)
    assert view.snapshot.state == before and "from 1 to 36" in Page(view).text


def test_a_file_that_was_played_on_opens_at_the_current_board_and_says_so():
    Session(PEOPLE, seed=1).saved().save("ours.json")
    first = resumed_by_command("ours.json")
    click_land(first, 0)
    for view in (reloaded(first), again := resumed_by_command("ours.json")):
        assert view.snapshot.state == first.snapshot.state
        assert Page(view).controls["File to save to"]["value"] == "ours.json"
    assert "latest board, 1 action after ours.json" in Page(again).text
    click(again, "Go back to ours.json")
    assert again.session.saved().actions == reloaded(again).session.saved().actions == ()
    click_land(again, 5)
    assert resumed_by_command("ours.json").snapshot.state.owners[5] == 0


def test_a_file_that_now_holds_another_game_opens_that_game():
    Session(PEOPLE, seed=1).saved().save("ours.json")
    first = resumed_by_command("ours.json")
    click_land(first, 0)
    Session(PEOPLE, seed=2).saved().save("ours.json")
    again = resumed_by_command("ours.json")
    again.restore(first.saved_state())
    assert again.session.saved() == saves.SavedGame.load("ours.json")


def test_an_autosave_can_be_resumed_by_its_old_name():
    click_land(play(PEOPLE, seed=1), 0)
    [path] = unfinished()
    click_land(resumed_by_command(path), 1)
    assert not path.exists() and len(resumed_by_command(path).session.saved().actions) == 2


@pytest.mark.parametrize("played_by", ["gone.py", saves.FUNCTION])
def test_a_seat_whose_agent_is_missing_is_given_to_another(played_by):
    saves.SavedGame(Rules.toolkit(), {"Bot": played_by, "Ann": "person"}, 1, ()).save("ours.json")
    assert resumed_by_command("ours.json", Bot="person").snapshot.is_persons_move
    Path("ours.json").touch()
    view = resumed_by_command("ours.json")
    assert re.search("Bot (cannot play|was played by a function)", Page(view).text)
    give_seat(view, 1, "attacker")
    assert view.snapshot.state.mover == 1
    assert resumed_by_command("ours.json").session.players["Bot"] == "attacker"


def test_a_mended_agent_file_is_read_again():
    source = "from risktools import *\ndef getAction(state, time_left):\n    return {}\n"
    Path("bot.py").write_text(source.format("1 / 0"), encoding="utf-8")
    view = play({"Bot": "bot.py", "Ann": "person"})
    assert "Bot failed: raised ZeroDivisionError" in Page(view).text
    Path("bot.py").write_text(source.format("getAllowedActions(state)[0]"), encoding="utf-8")
    give_seat(view, 1, "agent file")
    view.close()
    assert view.snapshot.state.owners[0] == 0


def test_a_game_between_agents_leaves_one_log_and_stays_on_the_screen():
    rules = Rules.toolkit(map=RING, starting_troops=6)
    Session({"A": "planner", "B": "attacker"}, rules, seed=1).saved().save("ours.json")
    view = resumed_by_command("ours.json")
    view.runner.wait()
    again = [reloaded(view), resumed_by_command("ours.json")]
    [log] = saves.FOLDER.path.glob("*.log")
    assert read_log(log).states[-1].winner is not None
    assert all(str(log) in Page(each).text for each in (view, *again))
    assert "Resume" not in Page(play()).controls


def test_the_form_survives_a_reload():
    view = play()
    click(view, "Add a player")
    click(view, "Name of player 3", "Cy")
    click(view, "Seed", "x")
    click(view, "Rules", "board game")
    assert reloaded(view).markup() == view.markup() != play().markup()


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"game": "gone.json"}, "cannot read gone.json"),
        ({"pace": "fast"}, "pace"),
        ({"form": {}}, "form has no"),
    ],
)
def test_a_screen_that_cannot_be_restored_says_why(change, error):
    view = play()
    view.try_restore(view.saved_state() | change)
    assert error in Page(view).text.partition("was not restored")[2]


def test_one_action_is_not_plural():
    view = play(PEOPLE, seed=1)
    click_land(view, 0)
    assert "· 1 actionDelete" in Page(play()).text
    assert ReplayView(SerialRunner(), view.session.log()).ending.endswith("after 1 action")


def test_every_line_of_the_journal_can_be_reached():
    view = play({"A": "attacker", "B": "attacker"}, Rules.toolkit(), seed=1)
    lines = [f"{'AB'[seat]}: {words}" for seat, words in view.snapshot.journal]
    assert len(lines) > 200 and lines[0].startswith("A: claim")
    click(view, "First")
    shown = Page(view).text
    while "aria-disabled" not in Page(view).controls["Later"]:
        click(view, "Later")
        shown += Page(view).text
    assert all(line in shown for line in lines)


def test_the_journal_tells_of_a_trades_territory_bonus():
    start = Game(Rules.board_game(map=RING), seed=1).state
    before = start.replace(
        owners=[1, 0] * 4, troops=[1] * 8, phase=Phase.TRADE, hands=[(0, 1, 2), ()], deck=None
    )
    trade = Action(Phase.TRADE, cards=(0, 1, 2))
    [(_, after)] = before.outcomes(trade)
    assert JournalEntry(before, trade, after).describe("AB").endswith("4 troops, plus 2 on B")


def played(rules, actions):
    game, rng = Game(rules, seed=2), random.Random(2)
    while len(game.history) < actions and not game.is_over:
        game.play(AGENTS["attacker"](game.state, rng))
    return game


def test_the_viewer_says_who_forfeited():
    log = Log.of(played(Rules.toolkit(), 3), ["Ann", "Bo"], forfeited=True)
    assert "Bo forfeited after 3 actions" in Page(ReplayView(SerialRunner(), log)).text


@pytest.mark.parametrize(("seed", "other"), [(1, "person"), (2, "attacker")])
def test_hurried_play_shows_no_hidden_card_and_is_always_saved(seed, other):
    rules = Rules.board_game()
    game = Game(rules, seed=seed)
    while not all(game.state.hands):
        game.play(AGENTS["attacker"](game.state, random.Random(len(game.history))))
    saves.SavedGame(rules, {"Ann": "person", "Bo": other}, seed, game.history).save("ours.json")
    view, lengths, restorations = resumed_by_command("ours.json"), set(), {}

    def check():
        if (key := Path(view.saved_state()["game"]).read_bytes()) not in restorations:
            restorations[key] = reloaded(view)
        restored = restorations[key]
        saved, snapshot = restored.session.log().states[-1], view.snapshot
        assert (saved.owners, saved.troops) == (snapshot.state.owners, snapshot.state.troops)
        assert restored.snapshot.journal == snapshot.journal
        lengths.add(len(snapshot.journal))
        # The journal names the cards that were traded, and they may have been drawn again.
        shown = view.markup().partition('role="log"')[0]
        for seat, hand in enumerate(saved.hands):
            if seat != snapshot.viewer and saved.phase is not Phase.OVER:
                names = {card_name(saved, card) for card in hand} - {"Wildcard"}
                assert not any(name in shown for name in names)
        assert snapshot.viewer in (None, saved.mover) or other != "person"

    def avoid(message):
        return message[0] in ("new", "seat", "go back")

    use_at_random(view, seed, 60, check, avoid=avoid)
    assert len(lengths) > 3


def test_hurried_use_of_the_form_is_restored():
    view = play()

    def check():
        assert reloaded(view).saved_state() == view.saved_state()

    use_at_random(view, 3, 60, check, avoid=lambda message: message == ["start"])


def test_hurried_use_of_the_viewer_is_restored():
    log = Log.of(played(Rules.board_game(map=RING), 150), ["Ann", "Bo"])
    view, restored = ReplayView(SerialRunner(), log), ReplayView(SerialRunner(), log)

    def check():
        restored.restore(json.loads(json.dumps(view.saved_state())))
        assert restored.state == view.state and restored.saved_state() == view.saved_state()

    use_at_random(view, 1, 100, check)
    with pytest.raises(BuckshotError, match="frame"):
        restored.restore({"frame": 151, "pace": 1})
