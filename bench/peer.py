"""The workloads of challenges.c and store.c, for Hypothesis.

usage: peer.py shrink SEEDS   one JSON line for each workload and seed
       peer.py rate           steps a CPU second

Hypothesis runs without its database, its explain phase and its search for further bugs. Its
integers have no bound, where ours have 64 bits. A result is minimal with the right number of steps,
and on the bugs that depend on values only with the exact arguments too, as all of ours must be.
"""
import json
import multiprocessing
import random
import sys
import time
from functools import partial
from typing import Any, Callable, Optional

import hypothesis
from hypothesis import HealthCheck, Phase, assume, given, settings
from hypothesis import strategies as st
from hypothesis.errors import Flaky
from hypothesis.stateful import (Bundle, RuleBasedStateMachine, consumes, rule,
                                 run_state_machine_as_test)

# The cheapest way to a shrunk failure: no explaining, and no search for a second bug.
SETTINGS = settings(max_examples=5000, stateful_step_count=50, database=None, deadline=None,
                    phases=[Phase.generate, Phase.shrink], report_multiple_bugs=False,
                    suppress_health_check=list(HealthCheck), verbosity=hypothesis.Verbosity.quiet)


def wrapped_sum(values: list[int]) -> int:
    return (sum(values) + 32768) % 65536 - 32768


def where(strategy: Any, condition: Callable[[Any], bool]) -> Any:
    """Discards while drawing, as the C side does, so that a discard is no evaluation."""
    return strategy.map(lambda value: assume(condition(value)) and value)


def has_no_zero_divisor(tree: Any) -> bool:
    return isinstance(tree, int) or (
        (tree[0], tree[2]) != ("/", 0) and all(map(has_no_zero_divisor, tree[1:])))


def evaluate(tree: Any) -> int:
    if isinstance(tree, int):
        return tree
    left, right = evaluate(tree[1]), evaluate(tree[2])
    return left + right if tree[0] == "+" else left // right


def never_divides_by_zero(tree: Any) -> bool:
    try:
        evaluate(tree)
    except ZeroDivisionError:
        return False
    return True


def gap_is_not(low: int, high: int) -> Callable[[Any], bool]:
    return lambda pair: pair[0] < 10 or not low <= abs(pair[0] - pair[1]) <= high


def is_one_of(*minima: Any) -> Callable[[Any], bool]:
    return lambda value: value in minima


numbers = st.lists(st.integers())
small_sum = st.lists(st.integers(-32768, 32767)).filter(lambda values: wrapped_sum(values) < 256)
trees: Any = st.deferred(lambda: st.one_of(
    st.integers(), st.tuples(st.just("+"), trees, trees), st.tuples(st.just("/"), trees, trees)))
positives = st.tuples(st.integers(min_value=1), st.integers(min_value=1))

# name: (input, false claim, whether a value is the minimum)
CHALLENGES: dict[str, tuple[Any, Callable[[Any], bool], Callable[[Any], bool]]] = {
    "reverse": (numbers, lambda xs: bool(xs == xs[::-1]), is_one_of([0, 1])),
    "bound5": (st.tuples(*[small_sum] * 5), lambda lists: wrapped_sum(sum(lists, [])) < 1280,
               lambda lists: sorted(lists) == [[], [], [], [-32768], [-1]]),
    "large union list": (st.lists(numbers), lambda lists: len(set(sum(lists, []))) <= 4,
                         is_one_of([[0, 1, -1, 2, -2]])),
    "calculator": (where(trees, has_no_zero_divisor), never_divides_by_zero,
                   is_one_of(("/", 0, ("+", 0, 0)))),
    "lengthlist": (st.integers(1, 100).flatmap(
        lambda n: st.lists(st.integers(0, 1000), min_size=n, max_size=n)),
        lambda xs: bool(max(xs) < 900), is_one_of([900])),
    "coupling": (where(st.lists(st.integers(0, 10)), lambda xs: all(x < len(xs) for x in xs)),
                 lambda xs: all(i == x or xs[x] != i for i, x in enumerate(xs)),
                 is_one_of([1, 0])),
    "deletion": (st.lists(st.integers(), min_size=1).flatmap(
        lambda xs: st.tuples(st.just(xs), st.integers(0, len(xs) - 1))),
        lambda pair: bool(pair[0].count(pair[0][pair[1]]) == 1), is_one_of(([0, 0], 0))),
    "distinct": (numbers, lambda xs: len(set(xs)) < 3, is_one_of([0, 1, -1], [0, 1, 2])),
    "nestedlists": (st.lists(st.lists(st.just(0))), lambda lists: sum(map(len, lists)) <= 10,
                    is_one_of([[0] * 11])),
    "difference zero": (positives, gap_is_not(0, 0), is_one_of((10, 10))),
    "difference small": (positives, gap_is_not(1, 4), is_one_of((10, 6))),
    "difference one": (positives, gap_is_not(1, 1), is_one_of((10, 9))),
}

# name: the minimum, or only its number of steps
BUGS: dict[str, Any] = {
    "updated twice": 4,
    "next one alive": 4,
    "six live docs": 7,
    "threshold": [("create", "", 0, []), ("update", 0, 900), ("get", 0)],
    "equal names": [("create", "aa", 0, []), ("create", "aa", 0, []), ("page", 1)],
    "one character": [("create", "c", 0, []), ("delete", 0)],
    "half the time": 4,
}


class Meter:
    """Counts the first failing call and every call after it."""

    def __init__(self) -> None:
        self.calls = self.cost = 0
        self.failure: Any = None

    def judge(self, passed: bool, example: Any) -> None:
        if not passed:
            self.failure = example
        self.calls += 1
        self.cost += self.failure is not None
        assert passed


class Store(RuleBasedStateMachine):
    docs: Any = Bundle("docs")

    def __init__(self, bug: Optional[str], meter: Meter, coin: random.Random) -> None:
        super().__init__()
        self.bug = bug
        if bug == "half the time":
            self.bug = "updated twice" if coin.random() < 0.5 else None
        self.meter = meter
        self.steps: list[Any] = []
        self.live: dict[int, dict[str, Any]] = {}
        self.made = 0

    def answer(self, step: Any, triggers: dict[Optional[str], bool]) -> None:
        self.steps.append(step)
        self.meter.judge(not triggers.get(self.bug), self.steps)

    @rule(target=docs, name=st.text("abc", max_size=8), size=st.integers(0, 1000),
          tags=st.lists(st.integers(0, 9), max_size=4))
    def create(self, name: str, size: int, tags: list[int]) -> int:
        self.answer(("create", name, size, tags), {})
        self.live[self.made] = {"name": name, "size": size, "updates": 0}
        self.made += 1
        return self.made - 1

    @rule(doc=docs, size=st.integers(0, 1000))
    def update(self, doc: int, size: int) -> None:
        self.answer(("update", doc, size), {})
        self.live[doc].update(size=size, updates=self.live[doc]["updates"] + 1)

    @rule(doc=docs)
    def get(self, doc: int) -> None:
        found = self.live[doc]
        self.answer(("get", doc), {"updated twice": found["updates"] >= 2,
                                   "threshold": found["updates"] > 0 and found["size"] >= 900})

    @rule(doc=consumes(docs))
    def delete(self, doc: int) -> None:
        gone = self.live.pop(doc)
        self.answer(("delete", doc),
                    {"next one alive": gone["updates"] > 0 and doc + 1 in self.live,
                     "one character": "c" in gone["name"]})

    @rule(limit=st.integers(1, 20))
    def page(self, limit: int) -> None:
        names = [doc["name"] for doc in self.live.values() if len(doc["name"]) >= 2]
        self.answer(("page", limit), {"six live docs": len(self.live) >= 6,
                                      "equal names": len(set(names)) < len(names)})


def run_store(bug: Optional[str], seed: int, meter: Meter, chosen: settings) -> None:
    factory = partial(Store, bug, meter, random.Random(seed))
    run_state_machine_as_test(hypothesis.seed(seed)(lambda: factory()), settings=chosen)


def run_challenge(name: str, seed: int, meter: Meter) -> None:
    strategy, claim, _ = CHALLENGES[name]

    @hypothesis.seed(seed)
    @SETTINGS
    @given(strategy)
    def test(value: Any) -> None:
        meter.judge(claim(value), value)

    test()


def is_minimum(name: str, failure: Any) -> bool:
    if name in CHALLENGES:
        return CHALLENGES[name][2](failure)
    return BUGS[name] in (failure, len(failure))


def shrink(job: tuple[str, int]) -> dict[str, Any]:
    name, seed = job
    meter, reported = Meter(), False
    try:
        if name in CHALLENGES:
            run_challenge(name, seed, meter)
        else:
            run_store(name, seed, meter, SETTINGS)
    except Flaky:
        pass
    except AssertionError:
        reported = True
    return {"workload": name, "seed": seed, "found": meter.failure is not None,
            "reported": reported, "minimal": reported and is_minimum(name, meter.failure),
            "cost": meter.cost}


def main(words: list[str]) -> None:
    if words == ["rate"]:
        meter, began = Meter(), time.process_time()
        run_store(None, 1, meter, settings(SETTINGS, max_examples=300))
        print(json.dumps({"version": hypothesis.__version__,
                          "steps_a_second": meter.calls / (time.process_time() - began)}))
        return
    jobs = [(name, seed) for seed in range(1, int(words[1]) + 1) for name in [*BUGS, *CHALLENGES]]
    with multiprocessing.Pool() as pool:
        for result in pool.imap_unordered(shrink, jobs):
            print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
