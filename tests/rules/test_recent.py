import pytest

from rules.recent import RecentCache


def loads(cache, names):
    loaded = []
    for name in names:
        assert cache(name, lambda name=name: loaded.append(name) or name) == name
    return loaded


def test_what_was_used_longest_ago_makes_room():
    assert loads(RecentCache(2), "abacab") == ["a", "b", "c", "b"]


def test_a_heavy_value_pushes_out_several_and_is_kept_though_it_is_over_the_limit():
    names = ["a", "b", "a", "heavy", "heavy", "b", "a", "b"]

    assert loads(RecentCache(3, weigh=len), names) == ["a", "b", "heavy", "b", "a"]


def test_a_value_that_is_replaced_no_longer_weighs():
    cache = RecentCache(4, weigh=len)
    for key, value in (("first", "x"), ("second", "xxx"), ("second", "yyy")):
        cache.put(key, value)

    assert (cache.get("first"), cache.get("second")) == ("x", "yyy")


def test_a_load_that_fails_is_tried_again():
    cache = RecentCache(2)
    with pytest.raises(ZeroDivisionError):
        cache("key", lambda: 1 / 0)

    assert cache("key", lambda: 1) == 1
