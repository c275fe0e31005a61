"""Caches that must not keep large things alive."""

from weakref import ref

from rules.board.identity import cached_by_weight, cached_weakly


class Large:
    def __init__(self, weight=1):
        self.weight = weight


def test_a_weak_cache_works_a_thing_out_once_and_lets_its_subject_go():
    asked = []
    cached = cached_weakly(8)(lambda large, number: asked.append(number) or large.weight + number)
    large = Large(10)
    alive = ref(large)

    assert [cached(large, 1), cached(large, 1), cached(large, 2), cached(Large(20), 1)] == [11, 11, 12, 21]
    assert asked == [1, 2, 1]
    del large
    assert alive() is None


def test_one_heavy_subject_pushes_out_several_light_ones():
    asked = []
    cached = cached_by_weight(4, weigh=lambda large: large.weight)(asked.append)
    one, other, heavy = Large(), Large(), Large(4)

    for each in (one, other, one, heavy, one, other):
        cached(each)

    assert asked == [one, other, heavy, one, other]
