from buckshot.common.estimates import Estimate
from buckshot.common.formatting import (
    counted,
    format_difference,
    format_estimate,
    format_rate,
    percent,
)


def test_estimates():
    estimate = Estimate(0.025, -0.00001, 0.05)
    assert format_rate(estimate) == "2.50% (95% interval 0.00% to 5.00%)"
    assert format_difference(estimate) == "+2.50 points (95% interval +0.00 to +5.00)"
    assert format_estimate(estimate, "{value} ± {margin}", signed=True) == "+2.5 ± 2.5"


def test_only_a_certainty_rounds_to_0_or_100_percent():
    chances = (0, 1e-7, 0.5, 1 - 1e-7, 1)
    assert list(map(percent, chances)) == ["0.00%", "0.01%", "50.00%", "99.99%", "100.00%"]


def test_counts():
    assert [counted(n, "item") for n in range(3)] == ["no items", "1 item", "2 items"]
