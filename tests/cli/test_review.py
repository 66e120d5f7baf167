import json
import socket

import pytest

import buckshot as bs


def test_a_record_is_reviewed_as_text_and_as_json(buckshot, tmp_path):
    path = tmp_path / "round.json"
    bs.play_round(["random", "dealer"], bs.Rules.game("story1"), seed=1).record().save(path)
    assert buckshot("review", str(path)).out == f"{bs.review(path)}\n"
    review = json.loads(buckshot("review", str(path), "--json", "--memory", "1").out)
    assert review["start"] + review["luck"] + review["skill"] == pytest.approx(review["result"])

    path.write_bytes(path.read_bytes()[:200])
    refused = buckshot("review", str(path))
    assert refused.code == 2
    assert "round.json" in refused.err


def test_the_app_refuses_a_port_that_is_taken(buckshot):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refused = buckshot("app", "--no-browser", "--port", str(taken.getsockname()[1]))
    assert refused.code == 2
    assert "cannot listen on port" in refused.err
