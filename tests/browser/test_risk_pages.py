"""`buckshot risk play` and `buckshot risk view`, started as a user starts them."""

import random
import re
import signal
import sys
import time

import psutil
import pytest
from playwright.sync_api import expect

from buckshot.risk import AGENTS, Action, Game, Phase, Rules
from buckshot.risk.logs import Log, write_log
from buckshot.risk.session import Session
from tests.browser.serving import served


def marker(page, name):
    return page.locator(f'.bs-marker[aria-label^="{name}:"]')


def assert_fits_a_narrow_window(page):
    page.set_viewport_size({"width": 700, "height": 900})
    page.wait_for_function(
        """() => { const all = document.querySelector(".bs-risk");
                   return all.scrollWidth <= all.clientWidth; }"""
    )


def first_turn():
    """Ann is about to reinforce Brazil, which borders the enemy."""
    session = Session({"<b>Ann": "person", "Bo": "person"}, seed=3)
    session.play(Action(Phase.CLAIM, target=10))
    while (snapshot := session.snapshot()).state.phase is not Phase.PLACE:
        session.play(snapshot.actions[0])
    return session


def test_territories_are_claimed_and_a_resumed_game_is_fought(page, tmp_path):
    first_turn().saved().save(tmp_path / "first-turn.json")
    with served(tmp_path, "risk", "play") as (address, _):
        page.goto(address)
        page.get_by_label("Name of player 1").fill("<b>Ann")
        page.get_by_label("Seed", exact=True).fill("3")
        page.get_by_label("Who plays player 2").select_option("attacker")
        page.get_by_label("Start", exact=True).click()
        page.get_by_label("Pace of agents").select_option("0.0")
        prompt = page.locator(".bs-risk-moves .bs-prompt")
        offered = page.locator(".bs-marker.bs-open")

        page.locator('.bs-land[data-territory="10"]').click(position={"x": 80, "y": 30})
        expect(marker(page, "Brazil")).to_have_attribute("aria-label", "Brazil: <b>Ann, 1 troop")
        expect(offered).to_have_count(40)
        marker(page, "Brazil").press("ArrowLeft")
        expect(marker(page, "Peru")).to_be_focused()
        marker(page, "Alaska").press("Enter")
        expect(offered).to_have_count(38)
        expect(marker(page, "Alaska")).to_be_focused()

        page.get_by_label("New game").click()
        expect(page.locator(".bs-saved")).to_contain_text("<b>Ann v Computer")
        page.get_by_label("Path of a saved game").fill("first-turn.json")
        page.get_by_label("Path of a saved game").press("Enter")
        page.get_by_label(re.compile(r"^All \d+$")).click()
        marker(page, "Brazil").click()
        expect(prompt).to_have_text("<b>Ann: choose a territory to attack from")
        marker(page, "Brazil").click()
        page.locator('.bs-marker[aria-label$="%"]').first.click()
        expect(page.locator(".bs-risk-odds")).to_contain_text("% to conquer")
        page.get_by_label("Fight to the end").click()
        expect(page.get_by_role("log")).to_contain_text(re.compile("from Brazil: lost.*conquered"))
        assert_fits_a_narrow_window(page)
        page.goto("about:blank")


def about_to_attack(folder):
    """Save a game in which Ann has most of her troops on Brazil, and is to attack."""
    session = Session({"Ann": "person", "Bo": "person"}, seed=3)
    session.play(Action(Phase.CLAIM, target=10))
    while (snapshot := session.snapshot()).state.phase is not Phase.ATTACK:
        brazil = Action(snapshot.state.phase, target=10)
        session.play(brazil if brazil in snapshot.actions else snapshot.actions[0])
    session.saved().save(folder / "ours.json")


def test_a_slip_makes_no_move_and_a_resumed_game_is_never_rewound(page, tmp_path):
    about_to_attack(tmp_path)
    page.set_viewport_size({"width": 1366, "height": 650})
    prompt, brazil = page.locator(".bs-risk-moves .bs-prompt"), marker(page, "Brazil")
    with served(tmp_path, "risk", "play", "--resume", "ours.json") as (address, _):
        page.goto(address)
        brazil.click()
        page.locator('.bs-marker[aria-label$="%"]').first.click()
        fight = page.get_by_label("Fight to the end")
        expect(fight).to_be_in_viewport(ratio=1)
        place = fight.bounding_box()
        fight.dblclick(delay=100)
        expect(prompt).to_contain_text("occupy")
        page.mouse.click(place["x"] + 20, place["y"] + 10)
        page.locator(".bs-marker[aria-label$=', 0 troops']").click(force=True)

        page.get_by_label("Number of troops").fill("2")
        for _ in range(3):
            page.locator(".bs-risk-moves .bs-primary").click()
            expect(page.locator(".bs-faults")).to_contain_text("from 3 to")
        page.get_by_label("3", exact=True).click()
        page.get_by_label("Move 3 troops").click()
        page.get_by_label("Stop attacking").dblclick(delay=100)
        expect(prompt).to_have_text("Ann: choose a territory to fortify from")
        page.reload()
        expect(prompt).to_have_text("Ann: choose a territory to fortify from")
        page.goto("about:blank")
    with served(tmp_path, "risk", "play", "--resume", "ours.json") as (address, _):
        page.goto(address)
        expect(prompt).to_have_text("Ann: choose a territory to fortify from")
        expect(page.get_by_label("Go back to ours.json")).to_be_visible()
        expect(page.get_by_label("File to save to")).to_have_value("ours.json")
        page.goto("about:blank")


# It never releases the interpreter's lock, so its own process cannot notice that it should exit.
HANGING_AGENT = """
import os, pathlib, re
def getAction(state, time_left):
    pathlib.Path(f"{os.getpid()}.pid").touch()
    re.match("(a+)+b", "a" * 99)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_no_hanging_agent_outlives_its_game(page, tmp_path, stop):
    (tmp_path / "bot.py").write_text(HANGING_AGENT, encoding="utf-8")
    Session({"Bot": "random", "Ann": "person"}).saved().save(tmp_path / "ours.json")

    def end_hanging_agent(by):
        for _ in range(1200):
            if files := list(tmp_path.glob("*.pid")):
                break
            time.sleep(0.1)
        agent = psutil.Process(int(files[0].stem))
        files[0].unlink()
        by()
        _, alive = psutil.wait_procs([agent], timeout=20)
        for process in alive:
            process.kill()
        assert not alive

    command = ("risk", "play", "--resume", "ours.json", "--seat", "Bot", "bot.py")
    with served(tmp_path, *command) as (address, server):
        page.goto(address)
        if stop == signal.SIGTERM:
            end_hanging_agent(by=page.get_by_label("Players", exact=True).click)
            page.get_by_label("Continue").click()
            end_hanging_agent(by=lambda: page.goto("about:blank"))
            page.goto(address)
            end_hanging_agent(by=page.get_by_label("New game").click)
            page.get_by_label("Resume", exact=True).click()
        end_hanging_agent(by=lambda: (server.send_signal(stop), page.goto("about:blank")))
        assert server.wait(20) == 0


def test_a_replay_is_stepped_through(page, tmp_path):
    game, rng = Game(Rules.toolkit(), 3, seed=4), random.Random(4)
    while len(game.history) < 400 and not game.is_over:
        game.play(AGENTS["attacker"](game.state, rng))
    write_log(tmp_path / "game.log", Log.of(game, ["<i>Ann", "Bo", "Cy"]))
    first, second = (game.rules.map.territories[action.target] for action in game.history[:2])

    with served(tmp_path, "risk", "view", "game.log") as (address, _):
        page.goto(address)
        action, count = page.locator(".bs-risk-action"), page.locator(".bs-frame-count")
        page.get_by_label("Step", exact=True).click()
        expect(action).to_have_text(f"<i>Annclaim {first}")
        page.get_by_label("Step", exact=True).click()
        expect(marker(page, second)).to_have_attribute("aria-label", f"{second}: Bo, 1 troop")
        page.get_by_label("Back", exact=True).click()
        expect(marker(page, second)).to_have_attribute("aria-label", f"{second}: unclaimed")
        slider = page.get_by_label("Frame", exact=True)
        slider.hover(position={"x": 8, "y": 8})
        page.mouse.down()
        page.mouse.move(1200, slider.bounding_box()["y"] + 8, steps=10)
        expect(count).to_have_text("400 / 400")
        page.mouse.up()
        slider.fill("300")
        expect(count).to_have_text("300 / 400")
        page.get_by_label("Auto-play").click()
        expect(count).not_to_have_text("300 / 400")
        page.get_by_label("Pause").click()
        expect(page.locator(".bs-risk-history .legend")).to_contain_text("<i>Ann")
        assert_fits_a_narrow_window(page)
        page.goto("about:blank")
