"""Holds generated histories to every property that the tests ask of `resolve`."""

from collections.abc import Iterator
from random import Random

from tests.graph.rules import test_properties

PROPERTIES = {
    name.removeprefix("test_").replace("_", " "): test.hypothesis.inner_test
    for name, test in vars(test_properties).items()
    if name.startswith("test_")
}


def faults_in_histories(count: int, seed: int) -> Iterator[str]:
    for number in range(count):
        for name, holds in PROPERTIES.items():
            try:
                holds(Random(f"{seed} {number}"))
            except Exception as error:
                yield f"History {number} breaks the rule that {name} ({type(error).__name__})."
