"""Play, Watch and Review in `buckshot app`."""

from playwright.sync_api import expect

from tests.browser.serving import served


def start(page, tab, button, seed):
    page.locator(".bs-tabs").get_by_label(tab).click()
    page.locator(".bs-round").get_by_label("Seed").fill(seed)
    page.locator(".bs-round").get_by_role("button", name=button, exact=True).click()


def test_a_double_click_fires_one_shot_and_a_restart_resumes_the_round(page, tmp_path):
    log, your_move = page.get_by_role("log"), page.get_by_text("Your move")
    with served(tmp_path, "app") as server:
        page.goto(server.address)
        start(page, "Play", "Start", "11")
        page.get_by_label("Shoot the dealer").click()
        expect(log).to_contain_text("You shoot the dealer")
        expect(your_move).to_be_visible()
        # The shell is blank, so the button is ready again before the second click.
        page.get_by_label("Shoot yourself").dblclick(delay=120)
        expect(log).to_contain_text("You shoot yourself: blank")
        page.get_by_label("Tutor").click()
        expect(your_move).to_be_visible()
        page.get_by_label("Hint").click()
        expect(page.locator(".bs-ranking")).to_be_visible()
        events = log.text_content()
        assert events.count("You shoot yourself") == 1
        page.reload()
        expect(log).to_have_text(events)
        page.goto("about:blank")  # Or it logs its attempts to reconnect.

    with served(tmp_path, "app") as server:
        page.goto(server.address)
        expect(log).to_have_text(events)
        expect(page.get_by_label("Tutor")).to_be_checked()
        expect(your_move).to_be_visible()
        page.goto("about:blank")


def test_a_scene_plays_once_and_is_still_under_reduced_motion(page, tmp_path):
    is_playing = "document.getAnimations().some((a) => a.playState === 'running')"
    count = page.locator(".bs-frame-count")
    with served(tmp_path, "app") as server:
        page.goto(server.address)
        page.locator(".bs-tabs").get_by_label("Watch").click()
        page.locator(".bs-watch").get_by_label("Charges", exact=True).fill("2")
        start(page, "Watch", "Watch", "6")
        page.get_by_label("Pause").click()
        page.get_by_label("Frame").fill("1")
        expect(count).to_contain_text("1 / ")
        page.wait_for_function(f"() => !{is_playing}")
        for tab, screen in (("Review", ".bs-review"), ("Watch", ".bs-watch")):
            page.locator(".bs-tabs").get_by_label(tab).click()
            expect(page.locator(screen)).to_be_visible()
        assert not page.evaluate(is_playing)
        page.get_by_label("Step").click()
        page.wait_for_function(f"() => {is_playing}")
        page.emulate_media(reduced_motion="reduce")
        assert page.evaluate("document.getAnimations().length") == 0
        expect(page.locator(".bs-stage")).to_contain_text("The dealer uses Burner Phone.")
        expect(page.locator(".bs-round-table .bs-cover")).to_be_hidden()
        page.goto("about:blank")


def test_a_watched_round_is_saved_and_its_frame_and_review_outlive_a_restart(page, tmp_path):
    moment = page.locator(".bs-node[aria-current]")
    with served(tmp_path, "app") as server:
        page.goto(server.address)
        page.locator(".bs-tabs").get_by_label("Watch").click()
        page.locator(".bs-watch").get_by_label("Charges", exact=True).fill("2")
        start(page, "Watch", "Watch", "6")
        page.get_by_label("Pace").select_option("0.1")
        page.locator(".bs-watch").get_by_label("Review").click()
        page.locator("button.bs-node").last.click()
        expect(page.get_by_label("Next moment")).to_be_disabled()
        selected = moment.text_content()
        page.goto("about:blank")

    with served(tmp_path, "app") as server:
        page.goto(server.address)
        expect(moment).to_have_text(selected)
        page.locator(".bs-tabs").get_by_label("Watch").click()
        expect(page.locator(".bs-result")).to_contain_text("wins.")
        page.goto("about:blank")
