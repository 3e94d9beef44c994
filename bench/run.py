"""Measures the named parts, then prints the table from the latest figures of every part.

Run it in a build folder, through `make bench`. The figures are kept in bench-results/.
"""
import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import rates
import scale
import table

RESULTS = Path("bench-results")
PEER = Path(__file__).with_name("peer.py")
PACKAGES = {"nginx": "nginx-light", "wrk": "wrk", "time": "time"}


def peer_python() -> str:
    """A Python that has Hypothesis: yours, or one from conda-forge."""
    if "HYPOTHESIS_PYTHON" in os.environ:
        return os.environ["HYPOTHESIS_PYTHON"]
    prefix = (RESULTS / "peer").resolve()
    if not (prefix / "bin/python").exists():
        tool = next((name for name in ("micromamba", "mamba", "conda") if shutil.which(name)), "")
        if not tool:
            sys.exit("Install micromamba, or set HYPOTHESIS_PYTHON to a Python with Hypothesis.")
        subprocess.run([tool, "create", "--yes", "--quiet", "--prefix", str(prefix),
                        "--override-channels", "--channel", "conda-forge", "python", "hypothesis"],
                       stdout=sys.stderr, check=True)
    return str(prefix / "bin/python")


def output_of(*command: Any) -> str:
    return subprocess.check_output([str(word) for word in command], text=True, cwd=RESULTS)


def measure(part: str, options: argparse.Namespace) -> str:
    ours = Path("bench-measure").resolve()
    if part == "ours":
        return output_of(ours, "shrink", options.seeds)
    if part == "hypothesis":
        return output_of(peer_python(), PEER.resolve(), "shrink", options.peer_seeds)
    if part == "scale":
        return "\n".join(map(json.dumps, scale.measure(Path("hippothesis").resolve())))
    with tempfile.TemporaryDirectory() as folder:
        figures = rates.measure(Path("hippothesis").resolve(), Path(folder))
    return json.dumps({**figures, "ours": json.loads(output_of(ours, "rate")),
                       "hypothesis": json.loads(output_of(peer_python(), PEER.resolve(), "rate"))})


def saved(part: str) -> list[Any]:
    path = RESULTS / f"{part}.jsonl"
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=["rates", "ours", "hypothesis", "scale"])
    parser.add_argument("--seeds", type=int, required=True)
    parser.add_argument("--peer-seeds", type=int, required=True)
    options = parser.parse_args()
    missing = [package for program, package in PACKAGES.items()
               if not shutil.which(program, path=rates.SEARCH_PATH)]
    if missing and "rates" in options.parts:
        sys.exit(f"Install these packages (Debian, Ubuntu): {' '.join(missing)}")

    RESULTS.mkdir(exist_ok=True)
    for part in options.parts:
        print(f"== Measuring: {part}", file=sys.stderr)
        (RESULTS / f"{part}.jsonl").write_text(measure(part, options))
    print(table.markdown(saved("ours"), saved("hypothesis"), saved("rates")))
    if saved("scale"):
        print("\n" + table.scale_markdown(saved("scale")))


if __name__ == "__main__":
    main()
