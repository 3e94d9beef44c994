"""CPU time at an input's usual size and at ten times that. A new input is one row of INPUTS."""
import json
import resource
import subprocess
import tempfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from pathlib import Path
from typing import Any, Callable, Iterator, NamedTuple

TIMES = 10
NOTE = {"type": "object", "required": ["name"], "properties": {
    "id": {"type": "integer", "readOnly": True}, "name": {"type": "string", "minLength": 1},
    "text": {"type": "string"}}}
JSON = {"content": {"application/json": {"schema": NOTE}}}
PATHS = {
    "/notes": {"post": {"requestBody": JSON, "responses": {"201": JSON}}},
    "/notes/{id}": {
        "parameters": [{"name": "id", "in": "path", "schema": {"type": "integer"}}],
        "get": {"responses": {"200": JSON}}, "delete": {"responses": {"204": {}}},
        "patch": {"requestBody": JSON, "responses": {"200": JSON}}}}


class Bench(NamedTuple):
    program: Path
    folder: Path
    url: str  # of a store of notes

    def write(self, name: str, value: Any) -> Path:
        (self.folder / name).write_text(json.dumps(value))
        return self.folder / name

    def document(self, paths: Any) -> Path:
        return self.write("openapi.json", {"openapi": "3.0.3", "paths": paths})

    def run(self, *arguments: Any, status: int = 0) -> float:
        """The CPU seconds of one command."""
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        done = subprocess.run([self.program, *map(str, arguments)], cwd=self.folder, text=True,
                              capture_output=True)
        if done.returncode != status:
            raise RuntimeError(f"{arguments}: exit {done.returncode}\n{done.stdout}{done.stderr}")
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


@contextmanager
def notes(broken: str = "") -> Iterator[str]:
    """Yields the URL of a store of notes, in which the `broken` method answers 500."""
    rows: dict[str, Any] = {}
    ids = count(1)

    class Handler(BaseHTTPRequestHandler):
        protocol_version, wbufsize, disable_nagle_algorithm = "HTTP/1.1", -1, True

        def log_message(self, *arguments: Any) -> None:
            pass

        def act(self, key: str, body: Any) -> tuple[int, Any]:
            if self.command == broken:
                return 500, {}
            if self.command == "POST":
                key = str(next(ids))
                rows[key] = {"id": int(key)}
            if key not in rows:
                return 404, {}
            row = rows.pop(key) if self.command == "DELETE" else rows[key]
            row.update(body)
            return 201 if self.command == "POST" else 200, row

        def serve(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
            status, row = self.act(self.path.rpartition("/")[2], body)
            text = json.dumps(row).encode()
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(text)))
            self.end_headers()
            self.wfile.write(text)

        do_GET = do_POST = do_PATCH = do_DELETE = serve

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def replay(bench: Bench, steps: int) -> float:
    """Each note is made, changed and read, and all are alive at the end."""
    with notes(broken="PATCH") as url:
        bench.run("campaign", "--spec", bench.document(PATHS), "--url", url, "--races", 0,
                  "--fail-fast", "--out", "found", status=1)
    found = json.loads(next(bench.folder.glob("found/traces/*")).read_text())
    args = {"body": {"name": "hpt-xxxxxxx-a"}}
    found["steps"] = [step for label in (f"note{n}" for n in range(steps // 3)) for step in (
        {"rule": "create_note", "args": args, "makes": label},
        {"rule": "patch_note", "args": args, "uses": [label]},
        {"rule": "read_note", "uses": [label]})]
    return bench.run("replay", bench.write("long.json", found), "--url", bench.url)


def long_runs(bench: Bench, steps: int) -> float:
    return bench.run("campaign", "--spec", bench.document(PATHS), "--url", bench.url, "--races", 0,
                     "--examples", 10, "--steps", steps)


def inference(bench: Bench, resources: int) -> float:
    paths = {path.replace("notes", f"shelf{n}_notes"): item
             for n in range(resources) for path, item in PATHS.items()}
    return bench.run("list", "resources", "--spec", bench.document(paths))


def with_text(bench: Bench, schema: Any, **components: Any) -> float:
    """Stateless mode on notes that must have a text of this schema."""
    note = {"type": "object", "required": ["text"], "properties": {"text": schema}}
    paths = json.loads(json.dumps(PATHS).replace(json.dumps(NOTE), json.dumps(note)))
    document = bench.write("openapi.json", {"openapi": "3.0.3", "paths": paths,
                                            "components": {"schemas": components}})
    return bench.run("stateless", "--spec", document, "--url", bench.url, "--seed", 1)


def enum(bench: Bench, values: int) -> float:
    return with_text(bench, {"type": "string", "enum": [f"value{n}" for n in range(values)]})


def doubled(bench: Bench, depth: int) -> float:
    """Each schema is `allOf` two references to the next."""
    def link(n: int) -> Any:
        return {"$ref": f"#/components/schemas/s{n}"} if n < depth else {"type": "string"}

    return with_text(bench, link(0), **{f"s{n}": {"allOf": [link(n + 1)] * 2}
                                        for n in range(depth)})


# What is measured, its usual size, and the function that gives the CPU seconds at a size.
INPUTS: list[tuple[str, int, Callable[[Bench, int], float]]] = [
    ("steps of a replayed trace", 1000, replay),
    ("steps in each of ten runs", 50, long_runs),
    ("resources to infer", 200, inference),
    ("values of an enum", 2000, enum),
    ("levels of a doubled `allOf`", 10, doubled),
]


def measure(program: Path) -> Iterator[dict[str, Any]]:
    def seconds(function: Callable[[Bench, int], float], size: int) -> float:
        with tempfile.TemporaryDirectory() as folder, notes() as url:
            return function(Bench(program, Path(folder), url), size)

    for what, size, function in INPUTS:
        sizes = [size, TIMES * size]
        yield {"what": what, "sizes": sizes, "seconds": [seconds(function, each) for each in sizes]}
