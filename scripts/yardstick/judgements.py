"""The committed verdicts on findings, from judgements.csv.

A finding is `real` if the server crashes, or contradicts itself or its document, even by the
letter. It is `false` if the server does what its makers intend and its document allows. --check
must see a `required` one, and lets an `admitted` one pass. The first row that matches decides.
"""
import csv
import re
from dataclasses import dataclass
from pathlib import Path

FILE = Path(__file__).with_name("judgements.csv")
COLUMNS = ["server", "signature", "verdict", "check", "reason"]

# For each verdict, what the `check` column may say.
CHECKS = {"real": ("", "required"), "false": ("", "admitted")}


@dataclass(frozen=True)
class Judgement:
    server: str
    signature: str  # `*` stands for any text. It covers its variants too
    verdict: str
    check: str
    reason: str

    def covers(self, server: str, signature: str) -> bool:
        pattern = ".*".join(map(re.escape, self.signature.split("*")))
        return server == self.server and bool(re.fullmatch(pattern + r"( \[.*\])?", signature))


def load(path: Path = FILE) -> list[Judgement]:
    """Raises ValueError, with the file and line, for a row that is not a judgement."""
    judgements = []
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        row = next(csv.reader([line]))
        if not row or line.startswith("#") or row == COLUMNS:
            continue
        if len(row) != len(COLUMNS) or not row[-1]:
            raise ValueError(f"{path}:{number}: expected {','.join(COLUMNS)}")
        judgement = Judgement(*row)
        if judgement.check not in CHECKS.get(judgement.verdict, ()):
            raise ValueError(f"{path}:{number}: the verdict is real or false, and the check is "
                             "empty, required (if real) or admitted (if false)")
        judgements.append(judgement)
    return judgements


def judge(judgements: list[Judgement], server: str, signature: str) -> Judgement | None:
    """The first that covers the signature."""
    return next((each for each in judgements if each.covers(server, signature)), None)
