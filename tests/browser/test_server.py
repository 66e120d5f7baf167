"""The server behind `buckshot app`: who may use it, and what outlives a tab or a run."""

import asyncio
import json
import re
import time
import urllib.error
import urllib.request

import psutil
import pytest
from playwright.sync_api import expect
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import websocket_connect

from tests.browser.conftest import TIMEOUT_SECONDS
from tests.browser.serving import served

SLOW = " ".join(f"p{n}=4/4[mg,beer,saw,phone,adr,inv,med,cig]" for n in range(1, 5)) + " tube=4L4B"


def fetch(url, **headers):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with direct.open(urllib.request.Request(url, headers=headers), timeout=60) as reply:
        return reply.url


def first_drawing(url, **headers):
    async def connect():
        socket = await websocket_connect(HTTPRequest(url, headers=headers))
        while not (drawing := await socket.read_message()):
            pass
        socket.close()
        return drawing

    return asyncio.run(connect())


# First, because Playwright allows no other event loop once it has started.
def test_only_the_token_from_our_own_page_and_host_name_gets_in(tmp_path):
    with served(tmp_path, "app") as (address, process):
        assert fetch(address) == address
        assert fetch(address[:-1] + "%C3%A9").endswith("/login")
        assert fetch(address.partition("?")[0] + "page.js").endswith("/login")
        with pytest.raises(urllib.error.HTTPError, match="403"):
            fetch(address, Host="elsewhere.example")

        socket = address.replace("http", "ws").replace("/?", "/socket?")
        assert "Position notation" in first_drawing(socket)
        for url, headers in [
            (socket.partition("?")[0], {}),
            (socket, {"Origin": "http://127.0.0.1:1"}),
            (socket, {"Host": "elsewhere.example"}),
        ]:
            with pytest.raises(HTTPClientError, match="403"):
                first_drawing(url, **headers)
        connections = psutil.Process(process.pid).net_connections()
        assert {each.laddr.ip for each in connections} == {"127.0.0.1"}


def test_three_reloads_leave_no_process_and_a_closed_tab_no_search(page, tmp_path):
    with served(tmp_path, "app") as (address, process):
        page.goto(address)
        line = page.get_by_label("Position notation")
        line.fill(SLOW)
        line.press("Enter")
        for _ in range(3):
            expect(page.locator(".bs-ranking")).to_have_attribute("data-state", "provisional")
            page.reload()
            expect(line).to_have_value(re.compile("p4="))
        server = psutil.Process(process.pid)
        assert server.children(recursive=True) == []

        page.goto("about:blank")
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while server.cpu_percent(0.5) > 5:
            assert time.monotonic() < deadline, "the search went on"
        # A search that had been left to finish would show its final ranking.
        page.goto(address)
        expect(page.locator(".bs-ranking")).to_have_attribute("data-state", "provisional")


def test_a_stopped_server_is_reported_and_its_next_run_carries_on(page, tmp_path):
    banner, log = page.locator(".bs-offline"), page.locator(".bs-log li")
    with served(tmp_path, "app") as (address, _):
        page.goto(address)
        page.get_by_label("Give p2 Inverter").click()
        expect(page.get_by_label("Position notation")).to_have_value(re.compile("inv"))
        page.get_by_label("Track", exact=True).click()
        expect(page.locator(".bs-track")).to_be_visible()
        page.keyboard.type("s5")
        expect(log).to_have_count(2)
        expect(banner).to_be_hidden()
    expect(banner).to_contain_text("Disconnected")
    page.keyboard.type("2l")

    with served(tmp_path, "app") as (second_address, _):
        assert second_address != address, "each run has its own token"
        expect(banner).to_be_hidden()
        page.keyboard.type("1b")
        expect(log).to_have_count(3)
        expect(log.last).to_contain_text("blank")
        page.reload()
        page.get_by_label("Advise", exact=True).click()
        expect(page.get_by_label("Position notation")).to_have_value(re.compile("inv"))


@pytest.mark.parametrize(
    "text", ["{", json.dumps({"format": "buckshot-screen", "version": 1, "state": {"tab": 3}})]
)
def test_a_damaged_screen_is_reported_and_the_page_opens(page, tmp_path, text):
    (tmp_path / "screens").mkdir()
    (tmp_path / "screens" / "app.json").write_text(text, encoding="utf-8")
    with served(tmp_path, "app") as (address, _):
        page.goto(address)
        expect(page.locator(".bs-editor")).to_contain_text("The last screen was not restored")
        page.goto("about:blank")
