"""The rate limit: a bucket for each key, which holds a minute's requests and refills steadily."""

import math
import time
from collections.abc import Callable

from graph.errors import LimitExceeded


class RateLimited(LimitExceeded):
    code = "RATE_LIMITED"

    def __init__(self, per_minute: int, retry_after: int) -> None:
        super().__init__(
            f"This key is over the rate limit of {per_minute:,} requests a minute. "
            f"Try again in {retry_after} s, or send more in each request."
        )
        self.retry_after = retry_after


class RateLimit:
    """For one event loop. Each process counts by itself, and a restart forgives."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        self._buckets: dict[str, tuple[float, float]] = {}

    def charge(self, key_id: str) -> None:
        if not self._per_minute:
            return
        now, per_second = self._clock(), self._per_minute / 60
        left, then = self._buckets.get(key_id, (self._per_minute, now))
        left = min(self._per_minute, left + (now - then) * per_second)
        if left < 1:
            raise RateLimited(self._per_minute, math.ceil((1 - left) / per_second))
        self._buckets[key_id] = (left - 1, now)
