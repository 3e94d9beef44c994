"""A shared store of tags. A test gives it a habit by overriding a method or an attribute."""
import contextlib
import copy
import http.server
import json
import signal
import subprocess
import threading
import urllib.parse

import yaml

import bad_server
import hpt
from notes_service import content, record

TEXT = {"type": "string", "minLength": 1, "maxLength": 40}
WORD = {"type": "string", "pattern": "^[a-z]{1,6}$"}  # no room for the namespace
NUMBER = {"type": "integer"}
NAME = "hpt-xxxxxxx-a"  # as a trace spells a name with the namespace
MISSING = 404, {"error": "no such tag"}
LOST = None  # the connection is closed without a response


def takes(schema):
    return {"requestBody": {"required": True, **content(schema)}}


class Tags:
    """`rows` are by id, as text. The first three are other people's."""
    fields = {"name": TEXT}
    id_schema = NUMBER
    lacks = ()  # the operations that the document leaves out
    create_statuses = ("201",)
    more_paths = {}
    settings = {}  # of the resource

    def __init__(self):
        self.rows, self.log, self.last_id = {}, [], 0
        self.theirs = {}
        for name in ("red", "green", "blue"):
            self.add_theirs({"name": name})

    def new_id(self, sent):
        self.last_id += 1
        return self.last_id

    def add(self, fields):
        row = {**fields, "id": fields["id"] if "id" in fields else self.new_id(fields)}
        self.rows[str(row["id"])] = row
        return row

    def add_theirs(self, fields):
        row = self.add(fields)
        self.theirs[str(row["id"])] = copy.deepcopy(row)
        return row

    @property
    def left(self):
        return [row for key, row in self.rows.items() if key not in self.theirs]

    def sent(self, method):
        """The paths of the requests with this method."""
        return [path for each, path, _ in self.log if each == method]

    def list(self, query):
        return 200, [*self.rows.values()]

    def create(self, sent):
        return 201, self.add({name: sent[name] for name in self.fields if name in sent})

    def read(self, key):
        return (200, self.rows[key]) if key in self.rows else MISSING

    def patch(self, key, sent):
        if key not in self.rows:
            return MISSING
        self.rows[key].update({name: sent[name] for name in self.fields if name in sent})
        return 200, self.rows[key]

    def put(self, key, sent):
        return self.patch(key, sent)

    def delete(self, key):
        return (204, None) if self.rows.pop(key, None) else MISSING

    def other(self, method, path, sent):
        """Serves `more_paths`."""
        return 200, {}

    def respond(self, method, path, query, sent):
        """A status, a body and perhaps headers; or LOST."""
        _, top, *rest = map(urllib.parse.unquote, path.split("/"))
        if top != "tags" or len(rest) > 1 or path in self.more_paths:
            return self.other(method, path, sent)
        if method == "GET":
            return self.read(*rest) if rest else self.list(query)
        if method == "DELETE":
            return self.delete(*rest)
        if not isinstance(sent, dict):
            return 422, {}
        return getattr(self, method.lower())(*rest, sent) if rest else self.create(sent)

    def list_operation(self, tag):
        return {"responses": {"200": content({"type": "array", "items": tag})}}

    def document(self):
        tag = record(**{"id": {**self.id_schema, "readOnly": True}, **self.fields})
        whole = takes({**record(**self.fields), "required": [*self.fields][:1]})
        one = {"responses": {"200": content(tag)}}
        operations = {
            "create": ("/tags", "post",
                       {**whole, "responses": dict.fromkeys(self.create_statuses, content(tag))}),
            "list": ("/tags", "get", self.list_operation(tag)),
            "read": ("/tags/{id}", "get", one),
            "patch": ("/tags/{id}", "patch", {**takes(record(**self.fields)), **one}),
            "put": ("/tags/{id}", "put", {**whole, **one}),
            "delete": ("/tags/{id}", "delete", {"responses": {"204": {}}}),
        }
        paths = {"/tags": {}, "/tags/{id}": {}, **copy.deepcopy(self.more_paths)}
        for name, (path, method, operation) in operations.items():
            if name not in self.lacks:
                paths[path][method] = operation
        for path, item in paths.items():
            if "{id}" in path:
                item.setdefault("parameters", []).insert(
                    0, {"name": "id", "in": "path", "required": True, "schema": self.id_schema})
        return {"openapi": "3.1.0", "paths": paths}


class Handler(bad_server.Handler):
    def do_GET(self):
        url, tags = urllib.parse.urlsplit(self.path), self.server.tags
        sent = None
        with contextlib.suppress(ValueError):
            sent = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)))
        with self.server.lock:
            tags.log.append((self.command, self.path, sent))
            tags.headers = self.headers
            response = tags.respond(self.command, url.path,
                                    dict(urllib.parse.parse_qsl(url.query)), sent)
            if response is LOST:
                self.close_connection = True
                return
            status, body, *headers = response
            text = b"" if body is None else json.dumps(body).encode()
        with contextlib.suppress(OSError):
            self.send_response(status)
            for name, value in dict(*headers, **{"Content-Type": "application/json",
                                                 "Content-Length": len(text)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text)

    do_POST = do_PATCH = do_PUT = do_DELETE = do_GET


def create(label="tag1", **body):
    return {"rule": "create_tag", "args": {"body": body or {"name": NAME}}, "makes": label}


def step(verb, label="tag1", **body):
    return {"rule": f"{verb}_tag", "uses": [label], **({"args": {"body": body}} if body else {})}


class Stack:
    """Runs commands against one store. They share an --out, and so their ledgers."""

    def __init__(self, tags, url, folder):
        self.tags, self.url, self.folder, self.out = tags, url, folder, folder / "out"
        self.deadlines = {"default": 0.02, "cleanup": 0.02, "reads": 0.005}

    def description(self):
        (self.folder / "api.json").write_text(json.dumps(self.tags.document()))
        (self.folder / "settings.json").write_text(json.dumps(
            {"deadlines": self.deadlines, "resources": {"tag": self.tags.settings}}))
        return ["--spec", self.folder / "api.json", "--config", self.folder / "settings.json"]

    def words(self, command, *args):
        return [command, *args, *self.description(), "--url", self.url, "--out", self.out]

    def run(self, command, *args):
        return hpt.run(*self.words(command, *args))

    def explore(self, command, *args):
        effort = {"stateless": ["--examples", 4], "audit": [],
                  "campaign": ["--examples", 4, "--steps", 10]}[command]
        return self.run(command, "--seed", 1, "--workers", 1, *effort, *args)

    def trace(self, steps):
        path = self.folder / "trace.json"
        inferred = yaml.safe_load(hpt.run("list", "resources", *self.description()).stdout)
        path.write_text(json.dumps({"format": 1, "machine": "inferred-tag", "steps": steps,
                                    "definition": {**inferred, "openapi": self.tags.document()}}))
        return path

    def play(self, *steps, flags=()):
        return self.run("replay", self.trace(steps), *flags)

    @contextlib.contextmanager
    def held_at(self, method, *steps, first=(), when=None):
        """Yields a replay's process, whose first request with this method waits for release().

        `first` are traces to replay before, and `when` is the body that the request must have.
        """
        arrived, released, respond = threading.Event(), threading.Event(), self.tags.respond

        def hold(its_method, *request):
            if its_method != method or when not in (None, request[-1]):
                return respond(its_method, *request)
            self.tags.respond = respond
            arrived.set()
            released.wait(hpt.TIME_LIMIT)
            return LOST if process.poll() is not None and method == "DELETE" \
                else respond(its_method, *request)

        self.tags.respond = hold
        with hpt.child([hpt.PROGRAM, *self.words("replay", *first, self.trace(steps))],
                       env=hpt.environment(), stdout=subprocess.DEVNULL,
                       stderr=subprocess.PIPE) as process:
            process.release = released.set
            try:
                assert arrived.wait(hpt.TIME_LIMIT)
                yield process
            finally:
                released.set()

    def kill_at(self, method, *steps, when=None):
        """The store carries out the request that the kill comes at, unless it is a DELETE."""
        with self.held_at(method, *steps, when=when) as process:
            process.kill()
            assert process.wait() == -signal.SIGKILL
        hpt.request("GET", self.url + "/ping")  # served once the held request has been

    @property
    def ledger(self):
        """The entries that are open."""
        entries = []
        for path in self.out.glob("ledger/*.jsonl"):
            for line in map(json.loads, path.read_text().splitlines()[1:]):
                if "open" in line:
                    entries.append(line["open"])
                else:
                    entries.remove(line["close"])
        return entries


@contextlib.contextmanager
def serve(kind, folder):
    """Yields a Stack, and fails if other people's rows have changed by the end."""
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        tags = server.tags = kind()
        server.lock = threading.Lock()
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        try:
            yield Stack(tags, f"http://127.0.0.1:{server.server_port}", folder)
        finally:
            server.shutdown()
    print(*tags.log, sep="\n")  # shown on a failure
    assert {key: tags.rows.get(key) for key in tags.theirs} == tags.theirs


class Unnamed(Tags):
    fields = {"name": WORD}


class ReusesIds(Tags):
    def new_id(self, sent):
        return max(map(int, self.rows), default=0) + 1


class Keeps(Tags):
    """Refuses deletes until `refusal` is None."""
    refusal = 400

    def delete(self, key):
        return (self.refusal, {}) if self.refusal else super().delete(key)
