"""The built-in strategies. Each returns the probability that the seat shoots itself."""

from buckshot.tournament.duel import GameState


def greedy(state: GameState) -> float:
    return state.blank_shells >= state.live_shells


def safe(state: GameState) -> float:
    return state.blank_shells > state.live_shells


def balanced(state: GameState) -> float:
    return (greedy(state) + safe(state)) / 2


def reckless(state: GameState) -> float:
    return state.blank_shells > 0


def scared(state: GameState) -> float:
    return state.live_shells == 0


def conservative(state: GameState) -> float:
    return scared(state) if state.health == 1 else safe(state)


def overzealous(state: GameState) -> float:
    return scared(state) if state.health == 1 else reckless(state)


HEURISTICS = {
    "greedy": greedy,
    "safe": safe,
    "balanced": balanced,
    "random": lambda state: 0.5,
    "reckless": reckless,
    "scared": scared,
    "conservative": conservative,
    "overzealous": overzealous,
    "trigger-happy": lambda state: 0.0,
    "suicidal": lambda state: 1.0,
}
STRATEGIES = (*HEURISTICS, "optimal")
