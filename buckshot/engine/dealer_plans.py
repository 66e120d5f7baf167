"""The dealer's belief and aim as a `DealerPlan`, which is all of them that p1 can tell."""

from __future__ import annotations

from collections.abc import Iterator

from buckshot.engine.bits import contains, get
from buckshot.engine.constants import Constants
from buckshot.engine.dealer import learn, update_memory
from buckshot.engine.hands import BEER, GLASS, INVERTER, NO_ITEM, SAW
from buckshot.engine.moves import ITEM, use_of
from buckshot.engine.state import (
    AIM,
    AIM_PLAYER,
    AIM_SELF,
    BELIEF,
    BELIEVES_BLANK,
    DEALER,
    FLIPPED,
    NO_BELIEF,
    PINNED_LIVE,
    PLAYER,
    SAWED,
    State,
    shared,
    with_shared,
)
from buckshot.engine.tube import CHAMBER, fire_chance, has_seen, shell_count, view_of
from buckshot.model.notation import dealer_token
from buckshot.model.position import DealerPlan, Position, Shell

# The belief and aim of each plan but SEEN, whose belief and aim depend on the chamber.
_MEMORY = {
    DealerPlan.BELIEVES_BLANK: (BELIEVES_BLANK, AIM_SELF),
    DealerPlan.AIM_SELF: (NO_BELIEF, AIM_SELF),
    DealerPlan.AIM_P1: (NO_BELIEF, AIM_PLAYER),
}
_PLAN_OF_MEMORY = {memory: plan for plan, memory in _MEMORY.items()}


def with_plan(state: State, plan: DealerPlan) -> State:
    """Set his belief and aim. SEEN sets them only if the state says what he saw."""
    if plan is DealerPlan.SEEN:
        return with_true_belief(state, plan)
    belief, aim = _MEMORY[plan]
    return with_shared(with_shared(state, BELIEF, belief), AIM, aim)


def with_true_belief(state: State, plan: DealerPlan | None) -> State:
    """Make him believe what is in the chamber, if he has seen it and his plan has a belief."""
    if plan in (DealerPlan.SEEN, DealerPlan.BELIEVES_BLANK) and has_seen(state, DEALER, CHAMBER):
        return learn(state, int(contains(shared(state, PINNED_LIVE), CHAMBER)))
    return state


def plan_of(state: State) -> DealerPlan | None:
    belief, aim = shared(state, BELIEF), shared(state, AIM)
    if belief != NO_BELIEF and has_seen(state, DEALER, CHAMBER):
        return DealerPlan.SEEN
    return _PLAN_OF_MEMORY.get((belief, aim))


def plan_after(
    plan: DealerPlan | None, before: State, move: int, after: State, rules: Constants
) -> DealerPlan | None:
    """Return the plan that p1 can infer after one of his actions, given the plan before it."""
    item, sawed = get(move, ITEM), shared(before, SAWED)
    if item == NO_ITEM or not shell_count(after):
        return None
    if item in (GLASS, INVERTER):
        looks = item == GLASS or not shared(before, FLIPPED)
        return DealerPlan.SEEN if looks and not sawed else None
    if item == SAW:
        return plan if plan is DealerPlan.SEEN else DealerPlan.AIM_P1
    if item == BEER and plan is DealerPlan.SEEN:
        return None if sawed else _plan_after_ejecting_a_blank(rules)
    return plan


def _plan_after_ejecting_a_blank(rules: Constants) -> DealerPlan | None:
    """Return what the script leaves of his belief and aim after a beer on a known blank."""
    state = with_plan(State(0, 0, 0, 0, 0), DealerPlan.BELIEVES_BLANK)
    return plan_of(update_memory(state, use_of(BEER, DEALER, 0), 0, rules))


def chamber_must_fire(plan: DealerPlan | None, sawed: bool) -> bool:
    """Return whether every seat can tell that the chamber fires, since he saw it and sawed."""
    return plan is DealerPlan.SEEN and sawed


def credible_plan(plan: DealerPlan | None, state: State) -> DealerPlan | None:
    """Return the plan, or None if a real dealer has sawed what p1 knows will not fire."""
    must_fire = chamber_must_fire(plan, bool(shared(state, SAWED)))
    return None if must_fire and not fire_chance(view_of(state, PLAYER)) else plan


def plan_errors(position: Position, rules: Constants) -> Iterator[str]:
    """Yield a message for each reason why the script cannot have the position's plan."""
    token, plan = dealer_token(position), position.dealer_plan
    if plan is DealerPlan.BELIEVES_BLANK and plan is not _plan_after_ejecting_a_blank(rules):
        yield f"{token}: he keeps that belief only in story mode, or with dealer_beer_memory=belief"
    if plan is DealerPlan.AIM_SELF and plan is not _plan_after_ejecting_a_blank(rules):
        yield f"{token}: he keeps that aim only outside story mode, or with dealer_beer_memory=aim"
    harmless = Shell.LIVE if position.tube.inverted else Shell.BLANK
    saw_a_blank = plan is DealerPlan.SEEN and position.shell_types().get(CHAMBER) is harmless
    if position.sawed and (saw_a_blank or plan in (DealerPlan.BELIEVES_BLANK, DealerPlan.AIM_SELF)):
        yield f"{token} sawed: the dealer does not saw when he is aiming at himself"
