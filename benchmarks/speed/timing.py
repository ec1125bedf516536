"""Latencies and rates. Figures are plain dictionaries, so that a peer can print them as JSON."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

T = TypeVar("T")
Figures = dict[str, float]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def percentiles(name: str, times: Sequence[float]) -> Figures:
    p50, p95 = np.percentile(times, [50, 95]) * 1000
    return {f"{name} p50 ms": float(p50), f"{name} p95 ms": float(p95)}


def latencies(
    name: str, ask: Callable[[T], object], items: Sequence[T], clients: int = 1
) -> Figures:
    """The first third of the items only warms up."""
    warm = len(items) // 3
    with ThreadPoolExecutor(clients) as pool:
        times = list(pool.map(lambda item: seconds(lambda: ask(item)), items))
    return percentiles(name, times[warm:])


def in_turn(asks: dict[str, Callable[[int], object]], rounds: int) -> Figures:
    """Takes the measures alternately, so that a busy moment on the machine touches all alike."""
    times: dict[str, list[float]] = {name: [] for name in asks}
    for turn in range(rounds):
        for name, ask in asks.items():
            times[name].append(seconds(lambda ask=ask, turn=turn: ask(turn)))
    return {k: v for name in asks for k, v in percentiles(name, times[name][rounds // 3 :]).items()}
