"""The rows that depend on the machine. Every server here is started on a free loopback port.

The rate of requests is that of `stateless` on shop.yaml with one worker, against nginx with fixed
JSON. Its peer is `wrk -c1 -t1`. The two take turns, and each has the median of its rounds.
"""
import asyncio
import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import threading
import time
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from statistics import mean, median
from typing import Any, Iterator, Optional

SPEC = Path(__file__).with_name("shop.yaml")
ANSWER = json.dumps({
    "reference": "AB123456", "state": "paid", "due": "2030-01-31",
    "customer": {"nickname": "Ann", "member": True, "address": {"street": "Mill Lane", "floor": 3}},
    "lines": [{"article": "kettle", "units": 1, "price": 24.5}, {"article": "mug", "units": 6}]})
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
http {{
    client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
    scgi_temp_path .; keepalive_requests 100000000; default_type application/json;
    log_format sizes $content_length;
    server {{ listen 127.0.0.1:{0}; access_log off; return 200 '{2}'; }}
    server {{ listen 127.0.0.1:{1}; access_log sizes.log sizes; return 200 '{2}'; }}
}}
"""
SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin"
ROUNDS = 3
SECONDS = 4
LATENCY = 0.020
WORKERS = 32
STARTS = 11
EXAMPLES = 20


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def running(*command: Any, **options: Any) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen([str(word) for word in command], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(port: int) -> None:
    for _ in range(200):
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise SystemExit(f"nothing listens on port {port}")


class Rates:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder = program, folder

    def stateless(self, *options: Any, env: Optional[dict[str, str]] = None) -> dict[str, Any]:
        """The report of a clean run, with its peak memory in MB added."""
        command = ["time", "--format=%M", "--output=peak", self.program, "stateless", *options]
        done = subprocess.run([str(word) for word in command], cwd=self.folder, text=True,
                              env=env or {"PATH": os.defpath}, capture_output=True)
        if done.returncode != 0:
            raise SystemExit(f"stateless failed:\n{done.stdout}{done.stderr}")
        report = json.loads((self.folder / "hippothesis-out/report.json").read_bytes())
        return {**report, "megabytes": int((self.folder / "peak").read_text()) * 1024 / 1e6}

    def shop(self, port: int, *options: Any) -> dict[str, Any]:
        return self.stateless("--spec", SPEC, "--url", f"http://127.0.0.1:{port}", "--disposable",
                              *options)

    def requests_a_second(self, port: int, workers: int = 1) -> float:
        report = self.shop(port, "--examples", 10**9, "--max-time", SECONDS, "--workers", workers)
        return float(report["requests"] / report["seconds"])

    def against_nginx(self) -> dict[str, float]:
        """Ours and wrk's take turns, so that a busy moment costs both."""
        quiet, logged = free_port(), free_port()
        (self.folder / "nginx.conf").write_text(NGINX.format(quiet, logged, ANSWER))
        nginx = shutil.which("nginx", path=SEARCH_PATH) or "nginx"
        ours, theirs = [], []
        with running(nginx, "-p", self.folder, "-c", "nginx.conf", "-e", "stderr"):
            wait_for(quiet)
            self.shop(logged, "--examples", 200)
            for _ in range(ROUNDS):
                ours.append(self.requests_a_second(quiet))
                output = subprocess.check_output(
                    ["wrk", "-c1", "-t1", f"-d{SECONDS}s", f"http://127.0.0.1:{quiet}/"], text=True)
                theirs.append(float(re.findall(r"Requests/sec:\s*(\S+)", output)[0]))
        sizes = (self.folder / "sizes.log").read_text().split()
        return {"requests": median(ours), "wrk": median(theirs),
                "body_bytes": mean(int(size) for size in sizes if size != "-")}

    def against_a_slow_service(self) -> dict[str, float]:
        loop = asyncio.new_event_loop()
        server = loop.run_until_complete(asyncio.start_server(answer_slowly, "127.0.0.1", 0))
        threading.Thread(target=loop.run_forever, daemon=True).start()
        port = server.sockets[0].getsockname()[1]
        return {"one_worker": self.requests_a_second(port),
                "many_workers": self.requests_a_second(port, WORKERS)}

    def seconds_to_first_request(self, env: dict[str, str]) -> float:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.settimeout(30)
            here = f"127.0.0.1:{listener.getsockname()[1]}"
            env = {name: re.sub(r"127\.0\.0\.1:\d+", here, value) for name, value in env.items()}
            began = time.perf_counter()
            with running(self.program, "stateless", env=env, cwd=self.folder,
                         stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
                with listener.accept()[0] as connection:
                    connection.recv(1)
                    return time.perf_counter() - began

    def against_the_sandbox(self) -> dict[str, float]:
        with running(self.program, "sandbox", stdout=subprocess.PIPE) as sandbox:
            env = exports_of(sandbox)
            start = median(self.seconds_to_first_request(env) for _ in range(STARTS))
            short, long = (self.stateless("--disposable", "--examples", examples, env=env)
                           for examples in (EXAMPLES, 11 * EXAMPLES))
        return {"start_ms": 1000 * start,
                "megabytes": short["megabytes"], "of_requests": short["requests"],
                "megabytes_later": long["megabytes"], "of_requests_later": long["requests"]}


def exports_of(sandbox: "subprocess.Popen[str]") -> dict[str, str]:
    assert sandbox.stdout
    words = shlex.split("".join(takewhile(lambda line: line != "# ready\n", sandbox.stdout)))
    return {"PATH": os.defpath, **dict(word.split("=", 1) for word in words if "=" in word)}


async def answer_slowly(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    reply = (f"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n"
             f"Content-Length: {len(ANSWER)}\r\n\r\n{ANSWER}").encode()
    try:
        while True:
            length = re.search(rb"(?i)content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))
            await reader.readexactly(int(length[1]) if length else 0)
            await asyncio.sleep(LATENCY)
            writer.write(reply)
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


def measure(program: Path, folder: Path) -> dict[str, float]:
    rates = Rates(program, folder)
    return {**rates.against_nginx(), **rates.against_a_slow_service(),
            **rates.against_the_sandbox()}
