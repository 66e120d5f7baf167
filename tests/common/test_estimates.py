import math

import numpy as np
import pytest

from buckshot.analysis.batches.calibration import CalibrationTally
from buckshot.common.estimates import Moments, paired_difference, wilson


def test_wilson_ends_are_where_the_score_test_is_on_the_edge():
    for end in wilson(81, 263):
        assert abs(81 / 263 - end) / math.sqrt(end * (1 - end) / 263) == pytest.approx(1.959964)


def test_wilson_at_the_extremes():
    assert wilson(0, 20) == (0, pytest.approx(0.1611, abs=1e-4))
    assert wilson(20, 20).high == 1
    assert wilson(0, 0) == (0, 1)
    with pytest.raises(ValueError, match="3 wins in 2"):
        wilson(3, 2)


@pytest.mark.parametrize("pairs", [40, 1000])
def test_the_paired_interval_covers_the_true_difference(pairs):
    draws = np.random.default_rng(1).multinomial(pairs, [0.06, 0.03, 0.91], 2000)
    covered = [paired_difference(a, b, pairs).interval.covers(0.03) for a, b, _ in draws.tolist()]
    assert 0.935 < np.mean(covered) < 0.995


def test_pairs_that_never_differ_still_leave_doubt():
    difference = paired_difference(0, 0, 50)
    assert difference.low < difference.value == 0 < difference.high


def test_moments_pool():
    samples = np.random.default_rng(2).normal(size=50)
    pooled = Moments.of(samples[:20]) + Moments.of(samples[20:])
    assert pooled.mean == pytest.approx(samples.mean())
    assert pooled.standard_error == pytest.approx(samples.std(ddof=1) / math.sqrt(50))


def test_rounding_does_not_move_a_quote_into_the_tenth_below():
    tally = CalibrationTally(seed=0)
    tally.add_rounds([[([0.6, 0.6 - 2e-16, 0.5999], True)]])
    assert [(tenth.low, tenth.decisions) for tenth in tally.tenths()] == [(0.5, 1), (0.6, 2)]


def test_calibration_does_not_depend_on_how_rounds_are_grouped():
    rounds = [[([number / 20, 0.95], number % 3 == 0)] for number in range(20)]
    together, apart = CalibrationTally(seed=1), CalibrationTally(seed=1)
    together.add_rounds(rounds)
    for each in rounds:
        apart.add_rounds([each])
    assert together.tenths() == tuple(map(pytest.approx, apart.tenths()))


def test_calibration_errors_count_rounds_and_not_decisions():
    tally = CalibrationTally(seed=0)
    for number in range(400):
        tally.add_rounds([[([0.55] * 9 + [1.0], number % 2 == 0)]])
    middle, top = tally.tenths()
    assert middle[:4] == (0.5, 0.6, 3600, 400)
    assert middle.gap == pytest.approx(-0.05)
    assert middle.error == pytest.approx(0.5 / math.sqrt(400), rel=0.15)
    assert (top.low, top.decisions) == (0.9, 400)
