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
