import pytest

from api.access.rate import RateLimit, RateLimited


def test_a_key_waits_for_its_own_bucket_to_refill():
    now = 0.0
    limit = RateLimit(6, lambda: now)
    for _ in range(6):
        limit.charge("a")
    with pytest.raises(RateLimited, match="6 requests a minute") as refusal:
        limit.charge("a")
    assert refusal.value.retry_after == 10
    limit.charge("b")

    now = 10.0
    limit.charge("a")
    with pytest.raises(RateLimited):
        limit.charge("a")


def test_idle_time_saves_up_one_minute_at_most():
    now = 0.0
    limit = RateLimit(2, lambda: now)
    limit.charge("a")
    now = 3600.0
    limit.charge("a")
    limit.charge("a")
    with pytest.raises(RateLimited):
        limit.charge("a")
