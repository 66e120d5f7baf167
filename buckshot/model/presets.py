"""The two rule sets in each of the five modes, as settings for `Rules`.

`Rules`' own defaults are the game's Double or Nothing, so each entry lists only what differs.
docs/reference/rules.md gives the source of every number.
"""

from typing import Any

from buckshot.model.opponents import MINIMISER, RIVALS

MODES = ("don", "story1", "story2", "story3", "mp")
MODE_NAMES = {
    "don": "Double or Nothing",
    "story1": "story stage 1",
    "story2": "story stage 2",
    "story3": "story stage 3",
    "mp": "multiplayer",
}

_STORY_POOL = "mg, beer, cig, cuff, saw"

_GAME_STORY = {
    "dealer_brain": "story",
    "load_order": "sequence",
    "repeat_from_load": None,
    "item_pool": _STORY_POOL,
    "item_caps": {"cig": 2},
    "sawless_opening_charges": None,
}

_GAME: dict[str, dict[str, Any]] = {
    "don": {},
    "story1": {
        **_GAME_STORY,
        "charges": 2,
        "items_per_load": 0,
        "loads": "1L2B, 3L2B, 3L2B, 3L3B, 5L2B",
    },
    "story2": {
        **_GAME_STORY,
        "charges": 4,
        "items_per_load": 2,
        "loads": "1L1B, 2L2B, 3L2B, 3L3B, 5L2B",
    },
    "story3": {
        **_GAME_STORY,
        "charges": 6,
        "faded_maximum": 6,
        "heal_floor": 2,
        "items_per_load": 4,
        "loads": "1L2B, 4L4B, 3L2B, 4L2B, 5L3B",
    },
    "mp": {
        "multiplayer": True,
        "default_opponent": RIVALS,
        "reload_turn": "keep",
        "clear_cuffs": False,
        "charges": "3-4",
        "items_per_load": "2-4",
        "loads": "1L2B, 2L1B, 2L2B, 3L2B, 1L1B, 2L3B, 3L3B, 3L1B, 4L2B",
        "larger_tables": (
            (3, "4-5", "3-5", "2L3B, 3L2B, 3L3B, 4L3B, 2L2B, 3L4B, 4L4B, 4L2B, 3L1B, 1L1B"),
            (4, "3-5", "3-4", "3L4B, 3L2B, 3L3B, 4L3B, 2L2B, 3L4B, 4L4B, 4L2B, 3L1B, 2L1B"),
        ),
        "load_order": "deck",
        "repeat_from_load": None,
        "item_pool": "mg, beer, cig, saw, phone, adr, inv, jam, rem",
        "item_caps": {"mg": 2, "cig": 1, "saw": 2, "adr": 4, "inv": 4, "jam": 1, "rem": 1},
        "table_caps": {"jam": 1, "rem": 2},
        "sawless_opening_charges": None,
        "counter_drift": False,
        "deal_order": "random",
        "random_first_turn": True,
        "phone_nearest": 3,
        "one_restraint_a_turn": False,
        "last_beer_passes_turn": True,
        "remote_needs_alive": 2,
        "steal_from_eliminated": True,
        "adrenaline_can_lapse": False,
    },
}

_CLASSIC_COMMON: dict[str, Any] = {
    "charges": 4,
    "repeat_from_load": None,
    "item_caps": {},
    "sawless_opening_charges": None,
    "counter_drift": False,
    "remote_dealt_to_two": True,
    "search_deal": "fixed",
    "horizon": "charge_share",
    "tie_break": "listed",
    "default_opponent": MINIMISER,
    "default_reloads": 2,
}

# Every size of tube is equally likely, and so is every mix of a size. 420 keeps the weights whole.
_ANY_MIX = [
    (live, size - live, 420 // (size - 1)) for size in range(2, 9) for live in range(1, size)
]
_CLASSIC_STORY = {"dealer_brain": "story", "loads": _ANY_MIX, "item_pool": _STORY_POOL}

_CLASSIC: dict[str, dict[str, Any]] = {
    "don": {},
    "story1": {**_CLASSIC_STORY, "charges": 2, "items_per_load": 0, "item_pool": ()},
    "story2": {**_CLASSIC_STORY, "items_per_load": 2},
    "story3": {**_CLASSIC_STORY, "charges": 5, "heal_floor": 2, "items_per_load": 4},
    "mp": {
        "multiplayer": True,
        "reload_turn": "keep",
        "saw_survives": False,
        "items_per_load": 2,
        "loads": _ANY_MIX,
        "item_pool": "mg, beer, cig, saw, phone, adr, inv, med, jam, rem",
    },
}

PRESETS = {
    "game": _GAME,
    "classic": {mode: _CLASSIC_COMMON | changes for mode, changes in _CLASSIC.items()},
}
