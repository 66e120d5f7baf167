import html
import re

import buckshot as bs
from buckshot.views.base.tasks import SerialRunner
from buckshot.views.workbench import WorkbenchView
from buckshot.web.welcome import welcome_html


def test_each_link_opens_a_tab_or_a_position_with_one_clear_answer(monkeypatch, tmp_path):
    monkeypatch.setenv("BUCKSHOT_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("BUCKSHOT_SITE_URL", "https://example.org/")
    links = [html.unescape(link) for link in re.findall('href="([^"]*)"', welcome_html())]
    view, tabs = WorkbenchView(SerialRunner()), []
    for link in links:
        assert link.startswith("#") and view.receive("link", link)
        tabs.append(view.saved_state()["tab"])
    view.close()
    assert tabs == ["Watch", "Play", "Advise", "Advise", "Advise"]
    for link in links[2:]:
        best, second, *_ = bs.advise(**bs.read_link(link)).moves
        assert best.value - second.value > 0.1
