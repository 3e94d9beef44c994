"""A loopback API made of tables. A test gives a table a habit or a fault with a hook or two."""
import contextlib
import copy
import dataclasses
import http.server
import itertools
import json
import re
import tempfile
import threading
import typing
import urllib.parse

import yaml

import bad_server
import hpt
from notes_service import content, record

TEXT = {"type": "string", "maxLength": 60}
INTEGER = {"type": "integer"}
COUNT = {"type": "integer", "minimum": 0, "maximum": 1000000}
PRICE = {"type": "number", "minimum": 0, "maximum": 1000000}
FLAG = {"type": "boolean"}

TYPES = {"string": [str], "integer": [int], "number": [int, float], "boolean": [bool],
         "array": [list], "object": [dict]}
WRITES = ("create", "patch", "replace")

# A table shows each write at once, so there is nothing to wait for.
DEADLINES = "deadlines: {reads: 0.001, cleanup: 0.05}"


def array(items):
    return {"type": "array", "items": items, "maxItems": 4}


def fits(schema, value):
    if not schema:
        return True
    if type(value) not in TYPES[schema["type"]] or value not in schema.get("enum", [value]):
        return False
    if isinstance(value, dict):
        return (all(name in value for name in schema.get("required", []))
                and all(fits(inner, value[name])
                        for name, inner in schema["properties"].items() if name in value))
    if isinstance(value, list):
        return all(fits(schema["items"], each) for each in value)
    if isinstance(value, str):
        return len(value) <= schema.get("maxLength", len(value))
    return schema.get("minimum", value) <= value <= schema.get("maximum", value)


@dataclasses.dataclass
class Call:
    """One request. `kind` is create, list, read, patch, replace, delete or an action's name."""
    shop: "Shop"
    table: "Table"
    route: str
    kind: str
    path: dict
    query: dict
    sent: dict
    row: typing.Optional[dict] = None
    status: int = 0

    def finds(self, table, value):
        return str(value) in self.shop.tables[table].rows


@dataclasses.dataclass
class Table:
    """Its rows have a required `name`, then `fields`. All its writes share one schema."""
    name: str = "items"
    fields: dict = dataclasses.field(default_factory=dict)
    required: tuple = ("name",)
    read_only: dict = dataclasses.field(default_factory=dict)  # more fields, in responses alone
    initial: dict = dataclasses.field(default_factory=dict)    # what a new row starts with
    others: tuple = ()                                         # other people's rows
    id_schema: dict = dataclasses.field(default_factory=lambda: {**INTEGER, "readOnly": True})
    resets: bool = True                                        # a PUT restores the defaults
    under: str = ""                                            # the start of its list's path
    routes: dict = dataclasses.field(default_factory=dict)     # more kinds by route; None removes
    declares: dict = dataclasses.field(default_factory=dict)   # by kind, to lay over its operation
    # Hooks. The first may return a status and a body, and the call then does nothing.
    refuses: typing.Callable = lambda call: None
    stores: typing.Callable = lambda call: call.sent
    shows: typing.Callable = lambda call, row: row
    answers: typing.Callable = lambda call, status, body: (status, body)
    removes: typing.Callable = lambda call: call.table.rows.pop(call.path["id"])

    def __post_init__(self):
        self.ids = itertools.count(1)
        self.rows = {}
        for fields in self.others:
            row = {**self.new_row(), **fields}
            self.rows[str(row["id"])] = row
        self.foreign = copy.deepcopy(self.rows)
        many, one = f"{self.under}/{self.name}", f"/{self.name}/{{id}}"
        usual = {f"POST {many}": "create", f"GET {many}": "list", f"GET {one}": "read",
                 f"PATCH {one}": "patch", f"PUT {one}": "replace", f"DELETE {one}": "delete"}
        self.kinds = {route: kind for route, kind in {**usual, **self.routes}.items() if kind}
        self.schema = {**record(id=self.id_schema, name=TEXT), "required": list(self.required)}
        self.schema["properties"].update(self.fields)
        self.defaults = {name: schema["default"] for name, schema in self.fields.items()
                         if "default" in schema}

    def new_row(self):
        number = next(self.ids)
        return {"id": number if self.id_schema["type"] == "integer" else f"row{number}",
                **self.initial}

    def operation(self, route, kind):
        one = {"$ref": f"#/components/schemas/{self.name}"}
        responses = {"create": {"201": content(one)}, "delete": {"204": {}},
                     "list": {"200": content({"type": "array", "items": one})}}
        parameters = [{"name": name, "in": "path", "required": True,
                       "schema": {"type": self.id_schema["type"]}}
                      for name in re.findall(r"{(\w+)}", route)]
        body = {"required": True, **content(self.schema)} if kind in WRITES else None
        operation = {"parameters": parameters, "requestBody": body,
                     "responses": responses.get(kind, {"200": content(one)}),
                     **self.declares.get(kind, {})}
        return {key: value for key, value in operation.items() if value}

    def respond(self, call):
        call.row = self.rows.get(call.path.get("id"))
        if "id" in call.path and not call.row and call.kind != "create":
            return 404, {"detail": "Not found."}
        if call.kind in WRITES and not fits({**self.schema, "required": []}, call.sent):
            return 422, {"detail": "The body does not fit its schema."}
        if refusal := self.refuses(call):
            return refusal
        if call.kind == "list":
            return 200, [self.shows(call, row) for row in self.rows.values()
                         if all(str(row[key]) == value for key, value in call.path.items())]
        if call.kind == "delete":
            self.removes(call)
            return 204, None
        if call.kind != "read":
            self.write(call)
        return 201 if call.kind == "create" else 200, self.shows(call, call.row)

    def write(self, call):
        if call.kind == "create" and not call.row:
            call.row = {**self.new_row(), **self.defaults, **call.path}
        if "id" in call.sent and call.kind == "create" and not self.id_schema.get("readOnly"):
            call.row = self.rows.get(str(call.sent["id"]), {**call.row, "id": call.sent["id"]})
        left_out = self.defaults if call.kind == "replace" and self.resets else {}
        known = {name: value for name, value in {**left_out, **call.sent}.items()
                 if name in self.schema["properties"] and name != "id"}
        call.row.update(self.stores(dataclasses.replace(call, sent=known)))
        self.rows[str(call.row["id"])] = call.row


class Handler(bad_server.Handler):
    wbufsize = -1

    def do_GET(self):
        sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
        with self.server.shop.lock:
            status, body = self.server.shop.respond(self.command, self.path, sent)
            is_text = isinstance(body, str)
            text = b"" if body is None else (body if is_text else json.dumps(body)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "text/plain" if is_text else "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    def handle_expect_100(self):
        return super().handle_expect_100() and not self.wfile.flush()

    do_POST = do_PATCH = do_PUT = do_DELETE = do_GET


class Shop:
    """`calls` are those of the last command. Each command starts with fresh tables."""

    def __init__(self, *tables):
        self.plans, self.lock = tables, threading.Lock()
        self.reset()

    def reset(self):
        self.tables = {table.name: dataclasses.replace(table) for table in self.plans}
        self.calls = []

    def document(self):
        paths = {}
        for table in self.tables.values():
            for route, kind in table.kinds.items():
                method, path = route.split()
                paths.setdefault(path, {})[method.lower()] = table.operation(route, kind)
        schemas = {name: record(**{**table.schema["properties"], **table.read_only})
                   for name, table in self.tables.items()}
        return {"openapi": "3.1.0", "paths": paths, "components": {"schemas": schemas}}

    def respond(self, method, target, sent):
        url = urllib.parse.urlsplit(target)
        if url.path == "/openapi.json":
            return 200, self.document()
        for table in self.tables.values():
            for route, kind in table.kinds.items():
                pattern = re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", route)
                if match := re.fullmatch(pattern, f"{method} {url.path}"):
                    path = {name: urllib.parse.unquote(value)
                            for name, value in match.groupdict().items()}
                    call = Call(self, table, route, kind, path,
                                dict(urllib.parse.parse_qsl(url.query)), json.loads(sent or "{}"))
                    call.status, body = table.answers(call, *table.respond(call))
                    self.calls.append(call)
                    return call.status, body
        return 404, {"detail": "No such route."}

    @contextlib.contextmanager
    def serve(self):
        self.reset()
        with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
            server.shop = self
            threading.Thread(target=server.serve_forever, args=[0.002], daemon=True).start()
            try:
                yield f"http://127.0.0.1:{server.server_port}"
            finally:
                server.shutdown()

    def run(self, command, *args, settings="", seed=1, deadlines=DEADLINES):
        """`settings` is the text of a file for --config."""
        with self.serve() as url, tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
            print(settings, deadlines, sep="\n", file=file, flush=True)
            return hpt.run(command, "--spec", url + "/openapi.json", "--url", url, "--seed", seed,
                           "--config", file.name, *args)

    def learn(self, *args, **options):
        return self.run("learn", *args, **options)

    def campaign(self, *args, examples=2, **options):
        return self.run("campaign", "--examples", examples, "--steps", 8, "--races", 0,
                        "--fail-fast", *args, **options)

    def replay(self, trace):
        with self.serve() as url:
            return hpt.run("replay", trace, "--url", url)

    def accepted(self, route):
        return [call for call in self.calls if call.route == route and call.status < 300]

    def is_as_it_began(self):
        return all(table.rows == table.foreign for table in self.tables.values())


def learned_text(result):
    return (result.out / "learned.yaml").read_text()


def learned(result):
    return yaml.safe_load(learned_text(result))


def changing(field, change, kinds=WRITES):
    """A `stores` hook that passes one field through a function, in these kinds of write."""
    return lambda call: {name: change(value) if name == field and call.kind in kinds else value
                         for name, value in call.sent.items()}


def dropping(field, when=lambda call: True):
    """A `stores` hook that ignores one field."""
    return lambda call: {name: value for name, value in call.sent.items()
                         if name != field or not when(call)}
