from types import SimpleNamespace

from service.limits import caches
from service.limits.caches import Recent


def test_the_value_that_was_used_longest_ago_makes_room():
    recent = Recent(2)
    recent.put("a", 1)
    recent.put("b", 2)
    recent.get("a")
    recent.put("c", 3)
    assert [recent.get(key) for key in "abc"] == [1, None, 3]


def test_a_cache_of_no_size_keeps_nothing():
    recent = Recent(0)
    assert recent.put("a", 1) == 1
    assert recent.get("a") is None


def test_only_a_put_renews_a_value(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0)
    monkeypatch.setattr(caches, "time", clock)
    recent = Recent(10, seconds=60)
    recent.put("read", 1)
    recent.put("renewed", 2)
    clock.monotonic = lambda: 59
    assert recent.get("read") == 1
    recent.put("renewed", 2)
    clock.monotonic = lambda: 60
    assert (recent.get("read"), recent.get("renewed")) == (None, 2)
