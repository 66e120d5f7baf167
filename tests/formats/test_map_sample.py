from pathlib import Path

from buckshot.risk import Continent, Map


def test_map_version_1():
    found = Map.load(Path(__file__).with_name("map-v1.json"))
    assert found.name == "Strait"
    assert found == Map(
        ("Hills", "Port", "Île"),
        ((1,), (2, 0), (1,)),
        (Continent("Mainland", 2, (0, 1)), Continent("Island", 1, (2,))),
        ("Ship", "Fort", "Flag"),
        (3, 5),
        2,
    )


def test_names_in_scripts_that_need_joiners_and_other_spaces(tmp_path):
    name = "Grande\u00a0Île \U0001f469\u200d\U0001f4bb"
    text = Path(__file__).with_name("map-v1.json").read_text(encoding="utf-8")
    (tmp_path / "map.json").write_text(text.replace("Île", name), encoding="utf-8")
    assert Map.load(tmp_path / "map.json").to_dict()["territories"][2]["name"] == name
