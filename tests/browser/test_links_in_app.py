"""The address bar of `buckshot app`. The site runs the same script."""

from playwright.sync_api import expect

import buckshot as bs
from tests.browser.serving import served


def line(live):
    return f"p1=1/2 p2=1/2 tube={live}L1B turn=p1"


def test_the_address_follows_the_screen_and_the_screen_follows_the_address(page, tmp_path):
    with served(tmp_path, "app", line(1)) as server:
        address = server.address.partition("#")[0]
        box, open_tab = page.get_by_label("Position notation"), page.locator("[aria-current=page]")

        def expect_position(live):
            expect(box).to_have_value(line(live))
            expect(page).to_have_url(bs.link(line(live), site=address))

        page.goto(server.address)
        expect_position(1)
        page.get_by_label("Add a live shell").click(click_count=3)
        expect_position(4)
        entries = page.evaluate("history.length")
        page.go_back()
        expect_position(3)
        page.evaluate("addEventListener('popstate', () => history.back(), {once: true})")
        page.go_back()  # Twice, without waiting for a drawing.
        expect_position(1)
        page.go_forward()
        expect_position(2)
        assert page.evaluate("history.length") == entries

        page.get_by_text("Copy link").click()
        copied = page.evaluate("navigator.clipboard.readText()")
        assert copied == bs.link(line(2), site=address.partition("?")[0])

        page.locator(".bs-tabs").get_by_label("Review").click()
        expect(page).to_have_url(f"{address}#tab=review")
        page.reload()
        expect(open_tab).to_have_text("Review")
        page.go_back()
        expect_position(2)

        page.goto(f"{address}#position=<b>x")
        expect(page.locator(".bs-editor-line .bs-faults")).to_contain_text("<b>x")
        expect(box).to_have_value(line(2))
        assert page.url.endswith("#position=%3Cb%3Ex")
        page.get_by_label("Add a live shell").click()
        expect_position(3)

        entries = page.evaluate("history.length")
        page.goto(address)
        expect_position(3)
        assert page.evaluate("history.length") == entries + 1

        page.context.clear_cookies()
        page.goto(copied)
        page.get_by_label("Token").fill(address.partition("=")[2])
        page.keyboard.press("Enter")
        expect(box).to_have_value(line(2))
