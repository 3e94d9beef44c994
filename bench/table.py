"""The figures as Markdown, and a line for each that misses its target."""
from statistics import geometric_mean, mean
from typing import Any, Iterator, NamedTuple

# The bugs of store.c, with how many times fewer steps than Hypothesis' are the target.
STORE_BUGS = {"updated twice": 20, "next one alive": 20, "six live docs": 20}
VALUE_BUGS = {"threshold": 5, "equal names": 5, "one character": 5}
FLAKY_BUG = "half the time"

# what, Hippothesis, peer, target, whether it is met
Row = tuple[str, str, str, str, bool]


class Score(NamedTuple):
    seeds: int
    found: int
    reported: int
    minimal: int
    cost: float

    def reaches(self, of_thirty: int) -> bool:
        return self.minimal * 30 >= of_thirty * self.seeds

    def hits(self) -> str:
        missed = f" ({self.seeds - self.found} not found)" if self.found < self.seeds else ""
        return f"{self.minimal} of {self.seeds}{missed}"

    def in_words(self) -> str:
        return f"{self.hits()}, {self.cost:,.0f} steps"


def scores(results: list[Any]) -> dict[str, Score]:
    def score(name: str) -> Score:
        runs = [each for each in results if each["workload"] == name]
        counts = (sum(each[key] for each in runs) for key in ("found", "reported", "minimal"))
        found, reported, minimal = counts
        costs = [each["cost"] for each in runs if each["found"]]
        return Score(len(runs), found, reported, minimal, mean(costs) if costs else float("nan"))
    return {each["workload"]: score(each["workload"]) for each in results}


def challenges_of(ours: dict[str, Score]) -> list[str]:
    return [name for name in ours if name not in [*STORE_BUGS, *VALUE_BUGS, FLAKY_BUG]]


def shrinking_rows(ours: dict[str, Score], theirs: dict[str, Score]) -> Iterator[Row]:
    for bugs, of_thirty in (STORE_BUGS, 30), (VALUE_BUGS, 29):
        for name, times in bugs.items():
            ratio = theirs[name].cost / ours[name].cost
            yield (f"store bug: {name}", f"{ours[name].in_words()} (1/{ratio:.0f})",
                   theirs[name].in_words(), f"{of_thirty} of 30, in 1/{times} of the steps",
                   ours[name].reaches(of_thirty) and ratio >= times)

    we, they = (f"reported on {side[FLAKY_BUG].reported}; minimal on {side[FLAKY_BUG].in_words()}"
                for side in (ours, theirs))
    yield ("a bug in half of all executions", we, they, "always reported; minimal on 27 of 30",
           ours[FLAKY_BUG].reported == ours[FLAKY_BUG].seeds and ours[FLAKY_BUG].reaches(27))

    names = challenges_of(ours)
    we, they = (min((side[name] for name in names), key=lambda score: score.minimal).hits()
                for side in (ours, theirs))
    yield (f"{len(names)} value challenges: the worst", we, they, "29 of 30",
           all(ours[name].reaches(29) for name in names))
    few, many = (geometric_mean(side[name].cost for name in names) for side in (ours, theirs))
    yield ("their evaluations, geometric mean", f"{few:.1f}", f"{many:.1f}",
           "no higher than the peer's", few <= many)


def rate_rows(rates: dict[str, Any]) -> Iterator[Row]:
    ours, theirs = (rates[side]["steps_a_second"] for side in ("ours", "hypothesis"))
    yield ("in-process steps a CPU second", f"{ours:,.0f} ({ours / theirs:.0f} times)",
           f"{theirs:,.0f} (Hypothesis {rates['hypothesis']['version']})", "50 times",
           ours >= 50 * theirs)
    share = rates["requests"] / rates["wrk"]
    yield (f"stateless requests a second, {rates['body_bytes']:.0f}-byte bodies",
           f"{rates['requests']:,.0f} ({share:.2f} of wrk)", f"{rates['wrk']:,.0f} (wrk)",
           "0.25 of wrk", share >= 0.25)
    times = rates["many_workers"] / rates["one_worker"]
    yield ("requests a second at 20 ms latency, 32 workers",
           f"{rates['many_workers']:,.0f} ({times:.1f} times one worker)", "", "25 times",
           times >= 25)
    yield ("start to first request", f"{rates['start_ms']:.0f} ms", "", "50 ms",
           rates["start_ms"] <= 50)
    first, later = rates["megabytes"], rates["megabytes_later"]
    yield (f"peak memory, {rates['of_requests']:,} requests", f"{first:.1f} MB", "", "40 MB",
           first <= 40)
    yield (f"peak memory, {rates['of_requests_later']:,} requests", f"{later:.1f} MB", "",
           "the same, within 10%", later <= 1.1 * first)


def lines(head: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def markdown(our_results: list[Any], their_results: list[Any], rates: list[Any]) -> str:
    """A part that was never measured is left out."""
    ours, theirs = (scores(our_results), scores(their_results)) if their_results else ({}, {})
    rows = list(shrinking_rows(ours, theirs)) if ours else []
    rows += rate_rows(rates[0]) if rates else []
    parts = [lines(["what", "Hippothesis", "peer"], [list(row[:3]) for row in rows])]
    details = [[name, ours[name].hits(), f"{ours[name].cost:.0f}", theirs[name].hits(),
                f"{theirs[name].cost:.0f}"] for name in challenges_of(ours)]
    head = ["challenge", "at the minimum", "evaluations", "Hypothesis: at the minimum",
            "evaluations"]
    if details:
        parts.append(lines(head, details))
    parts += [f"Missed: {what}. The target is {target}."
              for what, _, _, target, is_met in rows if not is_met]
    return "\n\n".join(parts)


def scale_markdown(results: list[Any]) -> str:
    return lines(["input", "usual size", "ten times that", "CPU time grows"], [
        [each["what"], *(f"{size:,}: {seconds:.2f} s"
                         for size, seconds in zip(each["sizes"], each["seconds"])),
         f"{each['seconds'][1] / each['seconds'][0]:.1f} times"] for each in results])
