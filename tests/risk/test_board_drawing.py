import itertools
import math
from xml.etree import ElementTree

import pytest

from buckshot.risk import Action, Game, Map, Phase, Rules
from buckshot.risk.draw.badges import Box
from buckshot.risk.draw.board import TOKENS, Overlay, board_html, map_markup
from buckshot.risk.draw.geometry import map_geometry


def borders(world):
    return {(a, b) for a, others in enumerate(world.neighbours) for b in others if a < b}


def contains(outline, point):
    x, y = point
    crossings = (
        (y1 > y) != (y2 > y) and x < x1 + (y - y1) * (x2 - x1) / (y2 - y1)
        for (x1, y1), (x2, y2) in itertools.pairwise((*outline, outline[0]))
    )
    return sum(crossings) % 2 == 1


def custom(neighbours):
    names = tuple(f"<T{land}>" for land in range(len(neighbours)))
    return Map(names, neighbours, (("<All>", 1, range(len(names))),))


@pytest.mark.parametrize("rules", [Rules.toolkit(), Rules.board_game()])
def test_every_border_of_the_world_is_a_shared_edge_or_a_route(rules):
    layout = map_geometry(rules.map)
    assert len(layout.shared_edges) > 50 and len(layout.continent_labels) == 6
    assert sorted([*layout.shared_edges, *layout.routes]) == sorted(borders(rules.map))


def test_markers_stand_on_their_own_territory_and_routes_end_at_their_coasts():
    layout = map_geometry(Rules.board_game().map)
    for land, centre in enumerate(layout.centres):
        under = [n for n, shapes in enumerate(layout.outlines) if contains(shapes[0], centre)]
        assert under == [land]
    for pair, lines in layout.routes.items():
        ends = [end for line in lines for end in (line[0], line[-1])]
        for land in pair:
            corners = [corner for outline in layout.outlines[land] for corner in outline]
            assert min(math.dist(end, corner) for end in ends for corner in corners) < 15, pair


@pytest.mark.parametrize(
    "world",
    [
        custom([[1], [0]]),
        custom([range(1, 20), *[[0]] * 19]),
        custom([[(n - 1) % 60, (n + 1) % 60] for n in range(60)]),
        custom([[other for other in range(9) if other != n] for n in range(9)]),
        Map.world().with_border("Peru", "Japan"),
    ],
    ids=["pair", "star", "ring", "clique", "another world"],
)
def test_any_other_map_gets_islands_that_keep_apart(world):
    layout = map_geometry(world)
    assert set(layout.routes) == borders(world) and not layout.shared_edges
    assert min(itertools.starmap(math.dist, itertools.combinations(layout.centres, 2))) > 80
    width, height = layout.size
    assert all(34 < x < width - 34 and 34 < y < height - 34 for x, y in layout.centres)
    map_geometry.cache_clear()
    assert map_geometry(world) == layout


def test_no_odds_badge_covers_a_name_or_a_marker():
    world = Rules.board_game().map
    state = Game(Rules.board_game(), seed=1).state
    for source, targets in enumerate(world.neighbours):
        overlay = Overlay({}, source, notes=dict.fromkeys(targets, ">99%"))
        drawing = ElementTree.fromstring(map_markup(state, "AB", overlay))
        badges = [
            Box(*(float(rect.get(key)) for key in ("x", "y", "width", "height")))
            for rect in drawing.iterfind(".//g[@class='bs-odds']/rect")
        ]
        covered = [Box(x - 12, y - 12, 24, 24) for x, y in map_geometry(world).centres]
        for name in drawing.iterfind(".//text[@class='bs-land-name']"):
            width = 5 * len(name.text)
            covered.append(
                Box(float(name.get("x")) - width / 2, float(name.get("y")) - 8, width, 9)
            )
        assert len(badges) == len(targets)
        assert not any(badge.overlap(box) for badge in badges for box in covered), source


def test_seats_differ_in_shape_as_well_as_colour():
    assert [len(set(values)) for values in zip(*TOKENS, strict=True)] == [8, 8, 8]


def test_names_stay_text():
    game = Game(Rules.toolkit(map=custom([[1], [0]])), seed=1)
    state, names = game.play(Action(Phase.CLAIM, target=0)), ['"><script>', "B&b"]
    drawing = ElementTree.fromstring(
        map_markup(state, names, Overlay({1: ("roll", 0, 1)}, 0, 1, {1: "<1%"}))
    )
    labels = [marker.get("aria-label") for marker in drawing.iterfind(".//g[@role='button']")]
    assert labels == ['<T0>: "><script>, 1 troop', "<T1>: unclaimed"]
    assert "<script>" not in board_html(state, names)
