"""What the end-to-end tests share: running the program, starting servers, sending requests.

`make check` sets HPT_BUILD. To run one file by hand:

    HPT_BUILD=build/sanitize /usr/bin/python3 -m pytest tests/cli/test_demo.py
"""
import atexit
import contextlib
import dataclasses
import http.client
import json
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
import urllib.parse
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("HPT_BUILD", SOURCE / "build/sanitize")).resolve()
PROGRAM = BUILD / "hippothesis"

SERVICES = ("SEARCH_PROXY", "CONTROLLER", "ADMIN_LAMBDA")

# Generous: it is there to end a hang, and a busy machine under sanitizers is slow.
TIME_LIMIT = 180

# The sanitizers exit with 1 by default, which a test would take for "there are findings".
SANITIZER_STATUS = 99

# Under nohup, the programs that the tests start would inherit an ignored SIGHUP.
signal.signal(signal.SIGHUP, signal.SIG_DFL)

_scratch = tempfile.mkdtemp(prefix="hpt-tests-")
atexit.register(shutil.rmtree, _scratch, ignore_errors=True)

# Bound and never listening: connections are refused, and no other process can take the port.
_closed = socket.socket()
_closed.bind(("127.0.0.1", 0))
CLOSED_URL = "http://127.0.0.1:%d" % _closed.getsockname()[1]


def environment(extra=None):
    """Ours without HIPPOTHESIS_* or proxies, every service down, then `extra` (None unsets)."""
    env = {name: value for name, value in os.environ.items()
           if not name.startswith("HIPPOTHESIS_") and not name.lower().endswith("_proxy")}
    env.update({f"HIPPOTHESIS_{service}_URL": CLOSED_URL for service in SERVICES})
    env.pop("GITHUB_STEP_SUMMARY", None)
    for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS"):
        env[name] = f"{env.get(name, '')}:exitcode={SANITIZER_STATUS}"
    env.update(extra or {})
    return {name: str(value) for name, value in env.items() if value is not None}


@dataclasses.dataclass(repr=False)
class Result:
    status: int
    stdout: str
    stderr: str
    out: Path

    def __repr__(self):
        return f"exit status {self.status}\n{self.stdout}{self.stderr}"

    @property
    def report(self):
        return json.loads((self.out / "report.json").read_bytes())

    @property
    def findings(self):
        return self.report["findings"]

    @property
    def traces(self):
        return [self.out / finding["trace"] for finding in self.findings]


def run(*args, env=None, cwd=None, timeout=TIME_LIMIT, program=PROGRAM):
    """Runs the program to its end, in an empty folder unless given `cwd`.

    A command that writes reports gets a temporary --out unless `args` has one. A crash or a
    sanitizer report fails the test.
    """
    args = [str(arg) for arg in args]
    scratch = Path(tempfile.mkdtemp(dir=_scratch))
    cwd = Path(cwd or scratch)
    out = scratch / "out"
    if "--out" in args[:-1]:
        out = cwd / args[args.index("--out") + 1]
    elif args and args[0] not in ("list", "sandbox") and not args[0].startswith("-"):
        args[1:1] = ["--out", str(out)]
    done = subprocess.run([program, *args], env=environment(env), cwd=cwd, timeout=timeout,
                          stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    result = Result(done.returncode, done.stdout, done.stderr, out)
    print("$", shlex.join([Path(program).name, *args]), result, sep="\n")  # shown on a failure
    assert result.status >= 0 and result.status != SANITIZER_STATUS, result
    return result


def named(result, status):
    """The operations that a run reported with this status, each with its reason."""
    return {each["operation"]: each.get("reason") for each in result.report["operations"]
            if each["status"] == status}


def shown(result, *secrets):
    """Those of the secrets that a run printed, or wrote to any file of its --out."""
    text = repr(result) + "".join(path.read_text() for path in result.out.rglob("*")
                                  if path.is_file())
    return [secret for secret in secrets if secret in text]


def paste(story, env):
    """Runs the curl lines of the one finding in `story`, and returns what they print."""
    lines = re.findall(r"^  (?:first|last request) +(.*)", story, re.MULTILINE)
    return subprocess.run(["sh", "-ec", "\n".join(lines)], env=environment(env), check=True,
                          timeout=TIME_LIMIT, capture_output=True, encoding="utf-8").stdout


@contextlib.contextmanager
def child(command, **options):
    """A subprocess.Popen that gets SIGTERM when the block ends, and SIGKILL if it ignores that."""
    with subprocess.Popen([str(word) for word in command], stdin=subprocess.DEVNULL,
                          **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            try:
                process.wait(timeout=30)
            except subprocess.TimeoutExpired:
                process.kill()


@contextlib.contextmanager
def sandbox(*args):
    """Runs `hippothesis sandbox ARGS` and yields its variables, ready for run(env=...)."""
    with child([PROGRAM, "sandbox", *args], env=environment(), cwd=_scratch,
               stdout=subprocess.PIPE, encoding="utf-8") as process:
        watchdog = threading.Timer(TIME_LIMIT, process.kill)
        watchdog.daemon = True
        watchdog.start()
        variables = {}
        for line in process.stdout:
            if line.strip() == "# ready":
                break
            if line.startswith("export "):
                variables.update(word.split("=", 1) for word in shlex.split(line)[1:])
        else:
            raise AssertionError(f"the sandbox ended with {process.wait()} before it was ready")
        watchdog.cancel()
        yield variables
    assert process.returncode != SANITIZER_STATUS, "a sanitizer stopped the sandbox: see stderr"


@contextlib.contextmanager
def server(*command, env=None, cwd=None):
    """Runs a server and yields its URL once it listens. "{port}" in `command` is a free port."""
    with contextlib.ExitStack() as stack:
        # Bound but not listening, it keeps the port from every socket except the server's.
        placeholder = stack.enter_context(socket.socket())
        placeholder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        placeholder.bind(("127.0.0.1", 0))
        port = placeholder.getsockname()[1]
        command = [str(word).replace("{port}", str(port)) for word in command]
        process = stack.enter_context(child(command, env=environment(env), cwd=cwd))
        deadline = time.monotonic() + TIME_LIMIT
        while not _listens(port):
            assert process.poll() is None, f"{shlex.join(command)} ended with {process.returncode}"
            assert time.monotonic() < deadline, f"{shlex.join(command)} never listened"
            time.sleep(0.02)
        yield f"http://127.0.0.1:{port}"


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclasses.dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)


def request(method, url, body=None, headers=None):
    """One request with an optional JSON body. Follows no redirect and uses no proxy."""
    parts = urllib.parse.urlsplit(url)
    headers = dict(headers or {})
    if body is not None:
        body = json.dumps(body).encode()
        headers.setdefault("Content-Type", "application/json")
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=TIME_LIMIT)) as peer:
        peer.request(method, parts._replace(scheme="", netloc="").geturl(), body, headers)
        answer = peer.getresponse()
        return Response(answer.status, answer.headers, answer.read().decode())
