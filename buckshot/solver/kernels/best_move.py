"""The move that the advised seat picks, found without valuing every move.

The position is searched first, which skips every move that the shortcuts show to be no better than
another. A move is then tested for that value only if it would win the tie.
"""

from buckshot.compiling.jit import helper, routine
from buckshot.engine.calls import ALL_ITEMS
from buckshot.engine.dealer import NO_MOVE
from buckshot.engine.moves import is_shot, list_legal_moves
from buckshot.engine.state import State
from buckshot.solver.kernels.context import MAX_BETA, MIN_ALPHA, Context
from buckshot.solver.kernels.move_effects import is_wasted, mean_change
from buckshot.solver.kernels.move_values import move_value

_NO_CHANGE = 0.0, 0.0, 0.0, 0.0
_CHARGES_LOST = 1  # its index in `mean_change`


@helper
def _reaches(view: State, move: int, value: float, tie: float, context: Context) -> bool:
    """Return whether a move ties with the position's value."""
    return move_value(view, move, value - tie, value - tie / 2, context) > value - tie


@routine
def best_move(view: State, tie: float, context: Context) -> tuple[int, float]:
    """Return the move that `solver.tie_break` puts first at a table of two, and its value.

    The move is NO_MOVE if the tie-break would look past the move itself: in a lost position, or
    when an item ties with a risky shot at oneself. Ignore it if `work.stopped`.
    """
    rules, moves = context.rules, context.work.root_moves
    moves[0] = NO_MOVE  # A routine must not be given a literal.
    value = move_value(view, moves[0], MIN_ALPHA, MAX_BETA, context)
    if rules.ties_by_survival and value <= tie:
        return NO_MOVE, value
    count = list_legal_moves(view, ALL_ITEMS, rules, moves)
    best, least = NO_MOVE, _NO_CHANGE
    for move in moves[:count]:
        if is_wasted(view, move, rules):
            continue
        change = mean_change(view, move, rules) if rules.ties_by_survival else _NO_CHANGE
        may_delay_shot = least[_CHARGES_LOST] > 0.0 and is_shot(best) and not is_shot(move)
        would_win = best == NO_MOVE or change < least
        if (would_win or may_delay_shot) and _reaches(view, move, value, tie, context):
            if may_delay_shot:
                return NO_MOVE, value
            best, least = move, change
    if best == NO_MOVE:
        for move in moves[:count]:
            if is_wasted(view, move, rules) and _reaches(view, move, value, tie, context):
                return move, value
    return best, value
