"""Runs a tester through every mode against one store, never with --disposable."""
import contextlib
import copy
import dataclasses
import json
import random
import shutil
import signal
import subprocess
import threading

import hpt

from . import oracle, others
from .document import document
from .oracle import Failure
from .server import Server, Session
from .store import Store

# A store answers at once, so nothing is gained by waiting for it.
SETTINGS = {"deadlines": {"default": 0.02, "cleanup": 0.02, "reads": 0.005}}
EFFORT = {"stateless": ["--examples", "4"], "audit": [],
          "campaign": ["--examples", "4", "--steps", "10", "--races", "0.5"]}
TIME_LIMIT = 60
# Shrinking can take far more than exploring. A command gets SIGTERM after so many requests, and
# must then clean up and report as ever.
REQUEST_LIMIT = 2500


@dataclasses.dataclass
class Outcome:
    design: object
    failures: list = dataclasses.field(default_factory=list)
    modes: list = dataclasses.field(default_factory=list)
    requests: int = 0
    created_and_deleted: bool = False
    stopped: bool = False


def check(design, program, folder):
    """`program` is the words that start the tester. Each mode leaves a log in `folder`."""
    (folder / "openapi.json").write_text(json.dumps(document(design), indent=1))
    (folder / "settings.json").write_text(json.dumps(SETTINGS))
    with contextlib.closing(Server()) as server:
        runner = Runner(design, program, folder, server)
        runner.every_mode()
    return runner.outcome


class Runner:
    def __init__(self, design, program, folder, server):
        self.design, self.program, self.folder, self.server = design, program, folder, server
        self.outcome = Outcome(design)

    def every_mode(self):
        stores = {mode: Store(self.design) for mode in EFFORT}
        for mode, store in stores.items():
            self.run(mode, store, mode, self._explore(mode))
        campaign = stores["campaign"]
        writes = [at for at, exchange in enumerate(campaign.log) if exchange.method != "GET"]
        self.run("sweep", campaign, "campaign", ["sweep"])
        traces = sorted(self.folder.glob("*/traces/*"))
        if traces:
            others.reseed(campaign.rows)
            self.run("replay", campaign, "replay", ["replay", *traces])
        if writes:
            self._kill_and_sweep(random.Random(f"kill {self.design.seed}").choice(writes[:60]))

    def _explore(self, mode):
        return [mode, "--seed", str(self.design.seed), *EFFORT[mode]]

    def _kill_and_sweep(self, kill_at):
        store = Store(self.design)
        self.run("killed-campaign", store, "killed", self._explore("campaign"), kill_at)
        reseeded = copy.deepcopy(store)
        others.reseed(reseeded.rows)
        (self.folder / "killed").mkdir(exist_ok=True)
        shutil.copytree(self.folder / "killed", self.folder / "reseeded")
        self.run("sweep-after-kill", store, "killed", ["sweep"])
        self.run("sweep-after-reseed", reseeded, "reseeded", ["sweep"])

    def run(self, mode, store, out, words, kill_at=None):
        report = self.folder / out / "report.json"
        with contextlib.suppress(FileNotFoundError):
            report.rename(report.with_name("earlier-report.json"))
        command = [*self.program, *map(str, words), "--spec", "openapi.json", "--url",
                   self.server.origin + self.design.base_path, "--config", "settings.json",
                   "--out", out]
        first = len(store.log)
        session = Session(store, kill_at, None if words[0] == "sweep" else first + REQUEST_LIMIT)
        status, output, killed = self._execute(command, session)
        log = [f"#{at} {store.log[at]}" for at in range(first, len(store.log))]
        (self.folder / f"{mode}.log").write_text(
            "\n".join([" ".join(command), f"exit status {status}", output, *log, ""]), "utf-8")

        failures = oracle.harms(mode, store)
        failures += [Failure(mode, "fault in the store", each) for each in session.faults]
        orderly = status in range(4) or session.stopped and status == 128 + signal.SIGTERM
        if status is None:
            failures.append(Failure(mode, "time limit", f"still running after {TIME_LIMIT} s"))
        elif not killed and not orderly:
            failures.append(Failure(mode, "crash", f"exit status {status}: {output[-500:]}"))
        elif not killed:
            failures += oracle.leaks(mode, store, _leak_lines(words[0], report, output))
        self.outcome.failures += failures
        self.outcome.modes.append(mode)
        self.outcome.stopped |= session.stopped
        self.outcome.requests += len(log)
        self.outcome.created_and_deleted |= any(row.deleted for row in store.rows.made)

    def _execute(self, command, session):
        """The exit status (None after the time limit), the output, and whether we killed it."""
        started = threading.Event()
        session.send_signal = lambda number: started.wait() and process.send_signal(number)
        with self.server.serving(session), subprocess.Popen(
                command, cwd=self.folder, env=hpt.environment(), stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
                errors="replace") as process:
            started.set()
            try:
                output = process.communicate(timeout=TIME_LIMIT)[0]
            except subprocess.TimeoutExpired:
                process.kill()
                return None, process.communicate()[0], False
            return process.returncode, output, session.ended


def _leak_lines(command, report, output):
    if report.exists():
        return json.loads(report.read_bytes())["leaks"]
    # sweep writes no report.
    return [line for line in output.splitlines() if command == "sweep" and "LEAKED" in line]
