"""A small service of notes, of which two deployments can differ by design or by a change."""
import contextlib
import datetime
import itertools
import json
import random
import secrets
import time
import uuid

import small_api
from small_api import operation, record

TEXT = {"type": "string", "minLength": 1, "maxLength": 40}
FIELDS = {"title": TEXT, "stars": {"type": "integer", "minimum": 0, "maximum": 5},
          "colour": {"type": "string", "enum": ["red", "green", "blue"]}}
NOTE = record(["id", "title"], id={"type": "string"}, **FIELDS)
ID = {"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}
QUICK = {"deadlines": {"compare": 0.05, "reads": 0.05}}


class Notes(small_api.Service):
    """Its quirks are changes. The keywords are what two correct deployments may differ in."""

    def __init__(self, *quirks, first_id=1, others=0, prefix="", token=None, lag=0, uuids=False):
        super().__init__(*quirks)
        self.ids = (map(str, iter(uuid.uuid4, None)) if uuids
                    else map(str, itertools.count(first_id)))
        self.prefix, self.token, self.lag = prefix, token, lag
        self.notes, self.history = {}, [(0, {})]
        for number in range(others):
            self.add({"title": f"somebody's {first_id + number}", "stars": number % 6})
        self.others = json.dumps(self.notes)
        self.history = [(0, json.loads(self.others))]

    def document(self):
        page = record(["items"], items={"type": "array", "items": NOTE}, total={"type": "integer"})
        query = {"limit": {"type": "integer", "minimum": 1, "maximum": 4},
                 "offset": {"type": "integer", "minimum": 0}, "colour": FIELDS["colour"]}
        return {"openapi": "3.0.3", "info": {"title": "notes", "version": "1"}, "paths": {
            "/notes": {"get": operation(200, page, query=query),
                       "post": operation(201, NOTE, record(["title"], **FIELDS))},
            "/summary": {"get": operation(200, record(note_count={"type": "integer"}))},
            "/notes/{id}": {"parameters": [ID], "get": operation(200, NOTE),
                            "patch": operation(200, NOTE, record(**FIELDS)),
                            "delete": operation(204)}}}

    def is_as_it_was(self):
        return json.dumps(self.notes) == self.others

    def add(self, fields):
        note = {"id": next(self.ids), "stars": 0, "rank": 1,
                "colour": "blue" if "default" in self.quirks else "red",
                "made": time.time(), "share": secrets.token_hex(8), **fields}
        self.notes[note["id"]] = note
        return note

    def shown(self, note):
        made = datetime.datetime.fromtimestamp(note["made"], datetime.timezone.utc)
        lifetime = datetime.timedelta(days=7 if "expiry" in self.quirks else 30)
        whole = {**note, "created_at": made.isoformat(), "expires": (made + lifetime).isoformat(),
                 "url": f"{self.url}{self.prefix}/notes/{note['id']}", "kind": "note",
                 "labels": random.sample(["a", "b", "c"], 3)}
        if "missing" in self.quirks:
            del whole["kind"]
        if "retyped" in self.quirks:
            whole["rank"] = str(whole["rank"])
        if "new" in self.quirks:
            whole["edition"] = 2
        return whole

    def refusal(self, status, message):
        return status, {"message": message, "request_id": secrets.token_hex(4)}

    def invalid(self, body, required):
        most = 4 if "limit" in self.quirks else 5
        checks = {"title": lambda it: isinstance(it, str) and 0 < len(it) <= 40,
                  "stars": lambda it: type(it) is int and 0 <= it <= most,
                  "colour": lambda it: it in ("red", "green", "blue")}
        return next((name for name, check in checks.items()
                     if (name in body or name in required) and not check(body.get(name))), None)

    def visible(self):
        due = time.monotonic() - self.lag
        return next(notes for since, notes in reversed(self.history) if since <= due)

    def page(self, query):
        colour = None if "filter" in self.quirks else query.get("colour")
        notes = [note for note in self.visible().values() if colour in (None, note["colour"])]
        if "order" in self.quirks:
            notes.reverse()
        start, size = int(query.get("offset", 0)), int(query.get("limit", 4))
        return {"items": [self.shown(note) for note in notes[start:start + size]],
                "total": len(notes), "took": random.randrange(3)}

    def answer(self, request):
        if self.token and request.headers.get("Authorization") != self.token:
            return self.refusal(401, "who are you?")
        answer = self.route(request, request.path[self.prefix.count("/"):])
        if request.method != "GET":
            self.history.append((time.monotonic(), json.loads(json.dumps(self.notes))))
        return answer

    def route(self, request, path):
        body = request.body if isinstance(request.body, dict) else {}
        fields = {name: body[name] for name in FIELDS if name in body}
        field = self.invalid(body, ["title"] if request.method == "POST" else [])
        if path == ["summary"]:
            return 200, {"note_count": len(self.visible()) * (2 if "count" in self.quirks else 1)}
        if path == ["notes"] and request.method == "GET":
            return 200, self.page(request.query)
        note = (self.visible() if request.method == "GET" else self.notes).get(path[-1])
        if path != ["notes"] and not note:
            return self.refusal(410 if "status" in self.quirks else 404, f"no note {path[-1]}")
        if field:
            return self.refusal(422, f"{field} is not valid")
        if request.method == "POST":
            note = self.add(fields)
            location = {"Location": f"{self.prefix}/notes/{note['id']}"}
            return 201, self.shown(note), {} if "header" in self.quirks else location
        if request.method == "DELETE":
            del self.notes[note["id"]]
            return 204, None
        if "forgetful" in self.quirks and request.method == "PATCH":
            return 200, self.shown({**note, **fields})
        note.update(fields)
        return 200, self.shown(note)

    @property
    def base(self):
        return self.url + self.prefix


@contextlib.contextmanager
def serving(*deployments):
    with contextlib.ExitStack() as stack:
        yield [stack.enter_context(each.serving()) for each in deployments]


def compare(folder, target, reference, *args, settings=QUICK, **options):
    """`reference` is a deployment, or what to give as --reference."""
    (folder / "api.json").write_text(json.dumps(target.document()))
    (folder / "settings.json").write_text(json.dumps(settings))
    return small_api.hpt.run(
        "compare", "--spec", folder / "api.json", "--config", folder / "settings.json", "--url",
        target.base, "--reference", getattr(reference, "base", reference), "--examples", 3,
        "--steps", 6, "-q", *args, **options)


def signatures(result):
    return sorted(each["signature"].removeprefix("regression ") for each in result.findings)
