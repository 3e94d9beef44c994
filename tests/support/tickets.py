"""A store of tickets whose list filters, sorts, searches, selects and counts.

Each quirk is a bug, or a way in which a correct service may differ from the plainest one.
"""
import contextlib
import datetime
import http.server
import itertools
import json
import random
import re
import threading
import time
import urllib.parse

import hpt

STATES = ["open", "waiting", "closed"]
FIELDS = {"title": {"type": "string", "maxLength": 60},
          "note": {"type": "string", "maxLength": 60},
          "state": {"type": "string", "enum": STATES},
          "urgent": {"type": "boolean"},
          "points": {"type": "integer", "minimum": 0, "maximum": 1000},
          "due": {"type": ["string", "null"], "format": "date-time"},
          "tags": {"type": "array", "maxItems": 3, "items": {"type": "string", "maxLength": 30}}}
DEFAULTS = {"note": "", "state": "open", "urgent": False, "points": 1, "due": None, "tags": []}
NEW = {"type": "object", "required": ["title"], "properties": FIELDS}
TICKET = {"type": "object", "properties": {"id": {"type": "integer"}, **FIELDS}}
TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
FILTERS = {"state": {"type": "array", "items": FIELDS["state"]}, "urgent": FIELDS["urgent"],
           "min_points": NUMBER, "hoechstens": NUMBER, "tag": TEXT, "q": TEXT,
           "due_after": {"type": "string", "format": "date-time"}}
OTHERS = {"sort": TEXT, "fields": TEXT, "offset": NUMBER,
          "limit": {"type": "integer", "minimum": 1, "maximum": 50}}


def content(schema):
    return {"content": {"application/json": {"schema": schema}}}


def operation(status, response=None, body=None, parameters=None):
    return {"responses": {status: content(response) if response else {}},
            **({"requestBody": {"required": True, **content(body)}} if body else {}),
            "parameters": [{"name": name, "in": "query", "schema": schema}
                           for name, schema in (parameters or {}).items()]}


def record(**properties):
    return {"type": "object", "properties": properties}


def document(quirks):
    sorting = {"sort": {"type": "string", "enum": ["points", "state", "title", "due"]},
               "order": {"type": "string", "enum": ["asc", "desc"]}}
    others = {**(sorting if "direction apart" in quirks else {})}
    if "q is described" in quirks:
        others["q"] = {**TEXT, "description": "A substring of the title."}
    if "several keys" in quirks:
        others["sort"] = {**TEXT, "description": "Comma-separated fields."}
    if "id is no choice" in quirks:
        others["fields"] = {"type": "array", "items": {**TEXT, "enum": list(FIELDS)}}
    page = record(items={"type": "array", "items": TICKET}, total=NUMBER,
                  next={"type": ["string", "null"]})
    return {"openapi": "3.1.0", "paths": {
        "/tickets": {
            "post": operation("201", TICKET, NEW),
            "get": operation("200", page, parameters={**FILTERS, **OTHERS, **others})},
        "/tickets/count": {"get": operation("200", record(count=NUMBER), parameters=FILTERS)},
        "/tickets/{id}": {"get": operation("200", TICKET), "delete": operation("204"),
                          "patch": operation("200", TICKET, record(**FIELDS))}}}


def moment(text):
    return datetime.datetime.fromisoformat(text.upper().replace("Z", "+00:00"))


def is_valid(name, value):
    schema = FIELDS.get(name)
    if name == "due":
        return value is None or bool(moment(value).tzinfo)
    if name == "tags":
        return type(value) is list and len(value) <= 3 and all(
            type(tag) is str and len(tag) <= 30 for tag in value)
    if name == "points":
        return type(value) is int and 0 <= value <= 1000
    if name == "urgent":
        return type(value) is bool
    return not schema or (type(value) is str and len(value) <= 60
                          and value in schema.get("enum", [value]))


class Tickets:
    def __init__(self, quirks):
        self.quirks, self.rows, self.deleted = quirks, {}, {}
        self.ids, self.random, self.written = itertools.count(1), random.Random(1), {}
        for n in range(4 if "others at work" in quirks else 0):
            self.create({"title": f"their quartz {n}", "points": 9})
        self.theirs = list(self.rows)

    def has(self, quirk):
        return quirk in self.quirks

    def fields_of(self, body):
        if not all(is_valid(name, value) for name, value in body.items()):
            raise ValueError
        return {name: value for name, value in body.items() if name in FIELDS}

    def create(self, body):
        row = {"title": body["title"], **DEFAULTS, **self.fields_of(body), "id": next(self.ids)}
        self.rows[row["id"]], self.written[row["id"]] = row, time.monotonic()
        return row

    def finds(self, row, text):
        if self.has("slow index") and time.monotonic() - self.written[row["id"]] < 0.4:
            return False
        title, note = row["title"].lower(), row["note"].lower()
        if self.has("note keeps case"):
            return text.lower() in title or text in row["note"]
        if self.has("like"):
            return re.search(re.escape(text.lower()).replace("_", ".").replace("%", ".*"), title)
        if self.has("whole words"):
            return set(re.findall(r"[a-z]+", text.lower())) & set(re.findall(r"[a-z]+", title))
        if self.has("exact case"):
            return text in row["title"]
        return text.lower() in title or text.lower() in note

    def passes(self, row, name, values):
        value, has = values[-1], self.has
        if name == "state":
            return row["state"] in (values[-1:] if has("last state only") else values)
        if name == "urgent":
            return (row["urgent"] == (value == "true") or has("urgent ignored")
                    or (has("false ignored") and value == "false"))
        if name == "min_points":
            if has("points as text"):
                return str(row["points"]) >= value
            return row["points"] >= int(value) + has("edge left out")
        if name == "hoechstens":
            return row["points"] < int(value)
        if name == "tag":
            return value in (",".join(row["tags"]) if has("part of a tag") else row["tags"])
        if name == "due_after":
            if has("zone ignored"):
                return row["due"] and row["due"][:19] > value[:19]
            return moment(row["due"]) > moment(value) if row["due"] else has("nulls last")
        return self.finds(row, value)

    def select(self, query):
        filters = {name: values for name, values in query.items() if name in FILTERS}
        rows = list(self.rows.values())
        if self.has("search finds deleted") and "q" in query:
            rows += self.deleted.values()
        if self.has("closed hidden") and "state" not in query:
            rows = [row for row in rows if row["state"] != "closed"]
        combine = any if self.has("filters joined by or") and filters else all
        return [row for row in rows
                if combine(self.passes(row, *each) for each in filters.items())]

    def sort(self, rows, key, descends):
        if "," in key and self.has("several keys"):
            first, second = key.split(",", 1)
            if not self.has("second key ignored"):
                rows = self.sort(rows, second, second.startswith("-"))
            return self.sort(rows, first, descends)
        field = key.lstrip("-")
        if field not in ("points", "state", "title", "due"):
            return rows
        form = {"points": str if self.has("sorted as text") else int, "state": STATES.index,
                "title": str.lower if self.has("nulls last") else str, "due": moment}[field]
        if self.has("ties shuffled"):
            self.random.shuffle(rows)
        nulls = [row for row in rows if row[field] is None and not self.has("sort drops nulls")]
        descends &= not (self.has("states never descend") and field == "state")
        rows = sorted((row for row in rows if row[field] is not None),
                      key=lambda row: form(row[field]), reverse=descends)
        return rows + nulls if self.has("nulls last") else nulls + rows

    def churn(self):
        if self.theirs and self.random.random() < 0.15:
            del self.rows[self.theirs.pop(0)]
            self.theirs.append(self.create({"title": "their quartz", "points": 9})["id"])

    def page(self, query):
        self.churn()
        first = {name: values[0] for name, values in query.items()}
        rows, key = self.select(query), first.get("sort", "")
        start, size = int(first.get("offset", 0)), int(first.get("limit", 20))
        size = min(size, 4) if self.has("pages clamped") else size
        descends = key.startswith("-") or first.get("order") == "desc"
        if self.has("each page sorted"):
            items = self.sort(rows[start:start + size], key, descends)
        else:
            items = self.sort(list(rows), key, descends)[start:start + size]
        if "fields" in first:
            names = ",".join(query["fields"]).split(",")
            if self.has("id is no choice"):
                names = ["id", *(FIELDS[name] and name for name in names)]
            items = [{name: value for name, value in row.items()
                      if name in names
                      and (value or not self.has("selection drops empty"))} for row in items]
        kept = {} if self.has("link drops query") else query
        link = urllib.parse.urlencode({**kept, "offset": start + size, "limit": size}, True)
        return {"items": items, "next": "/tickets?" + link if start + size < len(rows) else None,
                "total_pages": (len(rows) + (size - 1) * (not self.has("pages rounded down")))
                // size,
                "total": len(self.rows if self.has("total unfiltered") else rows)}

    def handle(self, method, path, query, body):
        if path == "/tickets":
            return (200, self.page(query)) if method == "GET" else (201, self.create(body))
        if path == "/tickets/count":
            extra = len(self.deleted) if self.has("deleted counted") else 0
            return 200, {"count": len(self.select(query)) + extra}
        key = path.rpartition("/")[2]
        row = self.rows.get(int(key)) if key.isdecimal() else None
        if not row:
            return 404, {}
        if method == "DELETE":
            self.deleted[row["id"]] = self.rows.pop(row["id"])
            return 204, None
        if method == "PATCH":
            row.update(self.fields_of(body))
            self.written[row["id"]] = time.monotonic()
        return 200, row


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = -1

    def log_message(self, *args):
        pass

    def do_GET(self):
        url = urllib.parse.urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with self.server.lock:
            try:
                status, body = self.server.store.handle(
                    self.command, url.path, urllib.parse.parse_qs(url.query),
                    json.loads(sent or "{}"))
            except (ValueError, KeyError, TypeError, AttributeError, OverflowError):
                status, body = 400, {"error": "invalid"}
            text = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_POST = do_PATCH = do_DELETE = do_GET


@contextlib.contextmanager
def serve(*quirks, kind=Tickets):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.store, server.lock = kind(quirks), threading.Lock()
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.document = document(quirks)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def run(command, server, folder, *args, settings=None):
    (folder / "api.json").write_text(json.dumps(server.document))
    (folder / "settings.json").write_text(json.dumps({"resources": {"ticket": settings or {}},
                                                      "deadlines": {"reads": 0.002}}))
    return hpt.run(command, "--spec", folder / "api.json", "--url", server.url, "--seed", 1,
                   "--config", folder / "settings.json", *args)
