import re

from playwright.sync_api import expect


def test_a_whole_round_is_played_by_clicks(page, run_cells):
    run_cells("from buckshot.widgets import Play\nPlay(pace=0.05, on_review=print)")
    play = page.locator(".bs-play")
    play.get_by_label("Charges", exact=True).fill("2")
    play.get_by_label("Seed").fill("6")
    play.get_by_role("button", name="Start").click()
    play.get_by_role("button", name="Hint").click()
    expect(play.locator(".bs-ranking")).to_have_attribute("data-state", "done")

    play.locator(".bs-table").get_by_label("Use Magnifying Glass").click()
    expect(play.get_by_role("log")).to_contain_text("private to you the chamber is live")
    expect(play.locator(".bs-ranking")).to_have_count(0)

    shoot, lines = play.get_by_role("button", name="Shoot the dealer"), play.locator(".bs-log li")
    result = play.locator(".bs-result")
    while True:
        expect(result.or_(play.get_by_text("Your move"))).to_be_visible()
        if result.count():
            break
        before = lines.count()
        shoot.click()
        expect(lines).not_to_have_count(before)

    expect(lines.last).to_contain_text(re.compile(r"wins?\."))
    expect(play).to_contain_text("seed 6")
    expect(play).not_to_contain_text("private to the dealer")
    expect(play.get_by_role("button", name="Review")).to_be_visible()


def test_a_round_is_watched_by_keyboard(page, run_cells):
    run_cells(
        "import buckshot as bs\n"
        "from buckshot.widgets import Watch\n"
        "Watch(bs.Rules.game(charges=2), seed=6, pace=0.1)"
    )
    watch = page.locator(".bs-watch")
    count = watch.locator(".bs-frame-count")
    expect(watch.locator(".bs-moves tbody tr")).to_have_count(3)
    expect(count).not_to_contain_text("…")

    watch.get_by_label("Frame").press("ArrowRight")
    expect(count).to_contain_text("1 / ")
    watch.get_by_role("button", name="Back").press("Enter")
    expect(count).to_contain_text("0 / ")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(watch.locator(".bs-result")).to_contain_text("wins.")
    expect(watch.get_by_role("log")).to_contain_text("private to the dealer")
