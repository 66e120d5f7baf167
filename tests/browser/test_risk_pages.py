"""`buckshot risk play` and `buckshot risk view`, started as a user starts them."""

import random
import re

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
        offered.first.press("Enter")
        expect(offered).to_have_count(38)

        page.get_by_label("New game").click()
        expect(page.locator(".bs-saved")).to_contain_text("<b>Ann v Computer")
        page.get_by_label("Path of a saved game").fill("first-turn.json")
        page.get_by_label("Open", exact=True).click()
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
        page.get_by_label("Frame", exact=True).fill("300")
        expect(count).to_have_text("300 / 400")
        page.get_by_label("Auto-play").click()
        expect(count).not_to_have_text("300 / 400")
        page.get_by_label("Pause").click()
        expect(page.locator(".bs-risk-history .legend")).to_contain_text("<i>Ann")
        assert_fits_a_narrow_window(page)
        page.goto("about:blank")
