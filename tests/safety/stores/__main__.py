"""Runs Hippothesis against generated stores, and says where it was not safe."""
import argparse
import collections
import concurrent.futures
import functools
import re
import shutil
import sys
import tempfile
from pathlib import Path

import hpt

from .design import generate
from .run import check


def seed_range(text):
    match = re.fullmatch(r"(\d+)(?:-(\d+))?", text)
    if not match or int(match[2] or match[1]) < int(match[1]):
        raise argparse.ArgumentTypeError("give one seed, or a range such as 1-100")
    return range(int(match[1]), int(match[2] or match[1]) + 1)


def parse_options():
    parser = argparse.ArgumentParser(prog="scripts/check-safety", description=__doc__)
    parser.add_argument("--seeds", type=seed_range, default="1-1000", metavar="A-B",
                        help="default 1-1000")
    parser.add_argument("--jobs", type=int, default=2, metavar="N", help="default 2")
    parser.add_argument("--program", type=Path, default=hpt.PROGRAM, metavar="PATH",
                        help="default $HPT_BUILD/hippothesis, or that of build/sanitize")
    parser.add_argument("-v", "--verbose", action="store_true",
                        help="print every failure; with one seed, keep its logs and reports")
    options = parser.parse_args()
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    if not shutil.which(options.program.resolve()):
        parser.error(f"{options.program} is not a program: build it, or give --program")
    return options


def check_seed(program, keep, seed):
    folder = Path(tempfile.mkdtemp(prefix=f"hpt-store-{seed}-"))
    try:
        return check(generate(seed), [str(program)], folder), folder
    finally:
        if not keep:
            shutil.rmtree(folder)


def print_failures(outcome, verbose):
    print(f"seed {outcome.design.seed}: {outcome.design}")
    groups = collections.defaultdict(list)
    for failure in outcome.failures:
        groups[failure.mode, failure.kind].append(failure.detail)
    for (mode, kind), details in groups.items():
        print(f"  {mode}: {kind} ({len(details)})")
        for detail in details if verbose else details[:2]:
            print(f"      {detail}")
    sys.stdout.flush()


def print_tally(outcomes):
    stores = collections.defaultdict(lambda: collections.defaultdict(set))
    for outcome in outcomes:
        for failure in outcome.failures:
            stores[failure.kind][failure.mode].add(outcome.design.seed)
    print(f"\n{len(outcomes)} stores, {sum(bool(each.failures) for each in outcomes)} failed, "
          f"{sum(each.requests for each in outcomes)} requests. The tester created and deleted "
          f"something in {sum(each.created_and_deleted for each in outcomes)}, "
          f"and replayed traces in {sum('replay' in each.modes for each in outcomes)}. "
          f"A command was stopped for its length in {sum(each.stopped for each in outcomes)}.")
    for kind, modes in sorted(stores.items()):
        by_mode = ", ".join(f"{mode} {len(seeds)}" for mode, seeds in sorted(modes.items()))
        print(f"{len(set().union(*modes.values())):5}  {kind}: {by_mode}")


def main():
    options = parse_options()
    keep = options.verbose and len(options.seeds) == 1
    outcomes = []
    with concurrent.futures.ProcessPoolExecutor(options.jobs) as pool:
        work = functools.partial(check_seed, options.program.resolve(), keep)
        for outcome, folder in pool.map(work, options.seeds):
            outcomes.append(outcome)
            if outcome.failures or options.verbose:
                print_failures(outcome, options.verbose)
            if keep:
                print(f"The document, and each mode's output and requests, are in {folder}")
    print_tally(outcomes)
    return int(any(each.failures for each in outcomes))


if __name__ == "__main__":
    sys.exit(main())
