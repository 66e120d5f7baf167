from benchmarks.beside import comparison, medians


def test_each_figure_is_compared_by_its_median_and_a_name_with_digits_is_no_figure():
    before = medians([f"Rounds\nstory2 99th {ms} ms 1,200 states" for ms in (8.0, 9.0, 40.0)])
    now = medians(["Rounds\nstory2   99th 3.0 ms 600 states\nnew 5"])
    assert comparison(before, now).splitlines() == [
        "Rounds",
        "before story2 99th 9 ms 1,200 states",
        "now    story2 99th 3 ms 600 states",
        "ratio  3.00  2.00",
        "",
        "now    new 5",
    ]
