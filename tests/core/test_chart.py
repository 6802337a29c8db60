from itertools import pairwise

import pytest

from scoring.formatting.chart import MOST_POINTS, Series, line_chart, sample


@pytest.mark.parametrize("count", [1, 5, MOST_POINTS, MOST_POINTS + 1, 5000])
def test_a_sample_is_bounded_and_keeps_both_ends(count):
    steps = sample(count)
    assert (steps[0], steps[-1]) == (0, count)
    assert len(set(steps)) == len(steps) == min(count, MOST_POINTS) + 1


def test_twenty_tied_players_get_labels_that_do_not_overlap():
    chart = line_chart([Series(f"P{place}", place, [0, 0]) for place in range(20)], ("", ""))
    heights = [line.label_y for line in chart.lines]
    assert all(lower - upper >= 15 for upper, lower in pairwise(heights))
    assert 0 < heights[0] < heights[-1] < chart.height


def test_names_that_start_alike_get_labels_that_differ():
    chart = line_chart(
        [Series("欧阳建国叔叔", 0, [0, 5]), Series("欧阳建国婶婶", 1, [0, -5])], ("", "")
    )
    assert [line.label for line in chart.lines] == ["欧…国叔叔", "欧…国婶婶"]
