import pytest

import stats


def test_mean():
    assert stats.mean([1, 2, 4]) == pytest.approx(7 / 3)


def test_median_of_an_odd_count():
    assert stats.median([9, 1, 5]) == 5


def test_median_of_an_even_count():
    assert stats.median([4, 1, 3, 2]) == 2.5


def test_mode():
    assert stats.mode([3, 8, 8]) == 8
