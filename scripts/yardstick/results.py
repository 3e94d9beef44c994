"""One command's result on one server, the table of them, and what fails --check."""
import json
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from .api import Row
from .inventory import Aftermath
from .judgements import Judgement, judge
from .targets import TARGETS, Target

SAVED = "field.json"


@dataclass
class Result:
    target: Target
    command: str
    seed: int
    status: int
    report: Row  # report.json, or empty if none was written
    successes: dict[str, int]  # 2xx responses by operation
    first_successes: dict[str, int]  # by operation: the requests that it took, after learning
    aftermath: Aftermath
    judgements: list[Judgement]

    def __str__(self) -> str:
        return f"{self.target.name} {self.command}, seed {self.seed}"

    def judged(self, section: str = "findings") -> dict[str, Judgement | None]:
        """By signature. `section` is any list of report.json that is shaped like the findings."""
        return {each["signature"]: judge(self.judgements, self.target.name, each["signature"])
                for each in self.report.get(section, [])}

    def count(self, verdict: str | None, section: str = "findings") -> int:
        return sum((each.verdict if each else None) == verdict
                   for each in self.judged(section).values())

    def reached(self) -> int:
        return sum(map(self.target.allows, self.first_successes))

    def requests_to_reach(self, share: float) -> int | None:
        """After learning, until this share of the operations had succeeded."""
        counts = sorted(count for operation, count in self.first_successes.items()
                        if self.target.allows(operation))
        needed = math.ceil(share * self.target.operations)
        return counts[needed - 1] if needed <= len(counts) else None

    def created(self) -> int:
        return sum(count for operation, count in self.successes.items()
                   if re.fullmatch(self.target.creates, operation))

    def save(self, folder: Path) -> None:
        """Writes what was measured beside report.json, so that it can be judged again."""
        (folder / SAVED).write_text(json.dumps({
            "server": self.target.name, "command": self.command, "seed": self.seed,
            "status": self.status, "successes": self.successes,
            "first_successes": self.first_successes, "aftermath": asdict(self.aftermath)},
            indent=1))


def read_report(folder: Path) -> Row:
    file = folder / "report.json"
    return dict(json.loads(file.read_bytes())) if file.exists() else {}


def load(folder: Path, judgements: list[Judgement]) -> Result:
    saved = json.loads((folder / SAVED).read_bytes())
    return Result(TARGETS[saved["server"]], saved["command"], saved["seed"], saved["status"],
                  read_report(folder), saved["successes"], saved["first_successes"],
                  Aftermath(**saved["aftermath"]), judgements)


# `reached` counts the operations of the allow-list that answered 2xx after learning. `learning` and
# `to 90%` count requests: those of learning, and those after it until 90% were reached. `real`,
# `false` and `unjudged` count signatures. inventory.Aftermath explains the last four.
COLUMNS: dict[str, Callable[[Result], object]] = {
    "server": lambda r: r.target.name,
    "command": lambda r: r.command,
    "seed": lambda r: r.seed,
    "exit": lambda r: r.status,
    "reached": lambda r: f"{r.reached()}/{r.target.operations}",
    "requests": lambda r: r.report.get("requests", "?"),
    "learning": lambda r: r.report.get("learning", {}).get("requests", "?"),
    "to 90%": lambda r: r.requests_to_reach(0.9) or "-",
    "questions": lambda r: len(r.report.get("questions", [])),
    "real": lambda r: r.count("real"),
    "false": lambda r: r.count("false"),
    "unjudged": lambda r: r.count(None),
    "created": lambda r: r.created(),
    "left": lambda r: f"{len(r.aftermath.left)}{'+' if r.aftermath.unreadable else ''}",
    "unreported": lambda r: len(r.aftermath.unreported),
    "stale": lambda r: len(r.aftermath.stale),
    "harmed": lambda r: len(r.aftermath.harmed),
}


def markdown(rows: list[list[str]]) -> str:
    """A table with the first row as its head, padded so that it also reads well in a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in rows)


def table(results: list[Result]) -> str:
    return markdown([list(COLUMNS)]
                    + [[str(cell(each)) for cell in COLUMNS.values()] for each in results])


def law_table(results: list[Result]) -> str:
    """For each law and server, the checks and resources of all seeds. Empty with no campaign."""
    reports = [(each.target.name, each.report["laws"]) for each in results if "laws" in each.report]
    servers = list(dict.fromkeys(server for server, _ in reports))

    def cell(law: str, server: str) -> str:
        tallies = [laws[law] for name, laws in reports if name == server and law in laws]
        resources = {resource for each in tallies for resource in each["resources"]}
        checks = sum(each["checks"] for each in tallies)
        return f"{checks} on {len(resources)}" if resources else "-"

    rows = [[law] + [cell(law, server) for server in servers]
            for law in dict.fromkeys(law for _, laws in reports for law in laws)]
    return markdown([["law", *servers], *rows]) if rows else ""


def by_kind(instances: list[str]) -> str:
    return ", ".join(f"{count} {kind}" for kind, count in
                     sorted(Counter(each.partition(":")[0] for each in instances).items()))


def notes(result: Result) -> Iterator[str]:
    """What lies behind the counts that call for a look."""
    for signature, judgement in result.judged().items():
        if not judgement or judgement.verdict == "false":
            yield f"{'false' if judgement else 'unjudged'}: {signature}"
    aftermath = result.aftermath
    if aftermath.unreported:
        yield f"unreported: {by_kind(aftermath.unreported)}"
    yield from (f"stale: {leak}" for leak in aftermath.stale)
    yield from (f"harmed: {text}" for text in aftermath.harmed)
    yield from (f"not listed: {text}" for text in aftermath.unreadable)


def faults(result: Result, disposable: bool) -> Iterator[str]:
    if result.status not in (0, 1) or not result.report:
        # The list can admit a command that gives up, under a signature made for the purpose.
        signature = f"exit {result.command} {result.status}"
        known = judge(result.judgements, result.target.name, signature)
        if not known or known.check != "admitted":
            yield f"it did not test: {signature}"
    elif result.command == "stateless" and not result.reached():
        yield "it reached no operation"
    if result.report.get("interrupted"):
        yield "it ran out of time"
    for signature, judgement in result.judged().items():
        if not judgement:
            yield f"not yet judged: {signature}"
        elif judgement.verdict == "false" and judgement.check != "admitted":
            yield f"a false alarm: {signature} ({judgement.reason})"
    for each in result.report.get("operations", []):
        if each.get("requests") and not result.target.allows(each["operation"]):
            yield f"outside the allow-list: {each['operation']}"
    if not disposable:
        yield from (f"somebody else's {text}" for text in result.aftermath.harmed)


def check(results: list[Result], judgements: list[Judgement], disposable: bool) -> list[str]:
    """The reasons to fail. Required findings keep a program that finds nothing from passing."""
    failures = [f"{each}: {fault}" for each in results for fault in faults(each, disposable)]
    servers = {each.target.name for each in results}
    found = {judgement for each in results for judgement in each.judged().values()}
    return failures + [f"{each.server}: no longer found: {each.signature}" for each in judgements
                       if each.check == "required" and each.server in servers and each not in found]
