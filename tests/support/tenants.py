"""Projects with tasks beneath them and notes that refer to them, for several users.

A quirk that is named for a route leaves out that route's check of the user.
"""
import collections
import itertools

from small_api import Refusal, Service, operation, record

FIRST, OTHER = "first-3f9a1c77e2", "other-8b2d04aa51"
TEXT, NUMBER, FLAG = {"type": "string"}, {"type": "integer"}, {"type": "boolean"}
ID = {**NUMBER, "readOnly": True}
FIELDS = {"projects": {"name": TEXT, "public": FLAG, "offen": FLAG, "private": FLAG},
          "tasks": {"title": TEXT}, "notes": {"title": TEXT, "project_id": NUMBER}}
REQUIRED = {"projects": ["name"], "tasks": ["title"], "notes": ["title", "project_id"]}
TYPES = {"string": str, "integer": int, "boolean": bool}


class Tenants(Service):
    def __init__(self, *quirks):
        super().__init__(*quirks)
        self.rows, self.cached, self.replies = [], None, {}
        self.counters = collections.defaultdict(lambda: itertools.count(1))
        self.tokens = {FIRST: FIRST, OTHER: OTHER}
        for _ in range(3):
            self.add("projects", OTHER, {"name": "theirs"})
        self.seeded = repr(self.rows)

    def document(self):
        paths = {}
        for kind, path in [("projects", "/projects"), ("tasks", "/projects/{project}/tasks"),
                           ("notes", "/notes")]:
            shown = record(id=ID, **FIELDS[kind])
            page = record(items={"type": "array", "items": shown}, total=NUMBER)
            paths[path] = {"post": operation(201, shown, record(REQUIRED[kind], **FIELDS[kind])),
                           "get": operation(200, page, query={"id": NUMBER})}
            paths[path + "/{id}"] = {"get": operation(200, shown), "delete": operation(204),
                                     "patch": operation(200, shown, record(**FIELDS[kind]))}
        paths["/projects/{id}/export"] = {"get": operation(200, record(text=TEXT))}
        paths["/projects/{id}/bump"] = {"post": operation(204)}
        paths["/search"] = {"get": operation(200, query={"q": TEXT})}
        paths["/projects/bulk-delete"] = {
            "post": operation(204, sent=record(["ids"], ids={"type": "array", "items": NUMBER}))}
        paths["/projects"]["post"]["parameters"] = [{"name": "Idempotency-Key", "in": "header"}]
        for path, item in paths.items():
            item["parameters"] = [{"name": part[1:-1], "in": "path", "required": True,
                                   "schema": NUMBER} for part in path.split("/") if "{" in part]
        return {"openapi": "3.1.0", "paths": paths}

    def add(self, kind, user, fields, parent=None):
        counter = self.counters[kind, user if "ids count for each user" in self.quirks else None]
        item = {**fields, "id": next(counter)}
        self.rows.append({"kind": kind, "user": user, "parent": parent, "item": item})
        return item

    def allows(self, user, row, route):
        if row["user"] == user or route in self.quirks or "all is shared" in self.quirks:
            return True
        project = (row["parent"] or row)["item"]
        is_open = "all can be read" in self.quirks or (
            "flags open" in self.quirks and (project.get("public") or project.get("offen")))
        return is_open and route.split()[0] in ("read", "list", "export", "search", "find", "refer")

    def find(self, user, kind, id, route, parent=None):
        rows = [row for row in self.rows if row["kind"] == kind and row["parent"] is parent
                and str(row["item"]["id"]) == str(id)]
        for row in sorted(rows, key=lambda row: row["user"] != user):
            if self.allows(user, row, route):
                return row
        raise Refusal(401 if rows and "refuses with 401" in self.quirks else 404)

    def fields(self, user, kind, request, route):
        if not isinstance(request.body, dict) or any(
                type(value) is not TYPES[FIELDS[kind][name]["type"]]
                for name, value in request.body.items() if name in FIELDS[kind]):
            raise Refusal(422)
        fields = {name: value for name, value in request.body.items() if name in FIELDS[kind]}
        if request.method == "POST" and not set(REQUIRED[kind]) <= set(fields):
            raise Refusal(422)
        if "project_id" in fields:
            self.find(user, "projects", fields["project_id"], f"refer by {route}")
        return fields

    def answer(self, request):
        if request.path == ["login"]:
            token = f"issued-{len(self.tokens)}-5c1e9d07b3"
            self.tokens[token] = request.body["password"]
            return 200, {"token": token}
        user = self.tokens.get(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if not user:
            raise Refusal(401)
        kind, *rest = request.path
        if kind == "search":
            return 200, [row["item"] for row in self.rows if self.allows(user, row, "search")]
        if rest == ["bulk-delete"]:
            self.cached = None
            for id in {self.find(user, kind, id, "bulk-delete")["item"]["id"]
                       for id in request.body["ids"]}:
                self.delete(user, kind, id, None, "bulk-delete")
            return 204, None
        if rest[1:2] == ["tasks"]:
            route = "create tasks" if request.method == "POST" else "find tasks"
            return self.serve(user, "tasks", rest[2:], request,
                              self.find(user, kind, rest[0], route))
        if rest[1:]:
            item = self.find(user, kind, rest[0], rest[1])["item"]
            if rest[1] == "export":
                return 200, {"text": f"project {item['name']}"}
            item["bumps"] = item.get("bumps", 0) + 1
            return 204, None
        return self.serve(user, kind, rest, request)

    def serve(self, user, kind, rest, request, parent=None):
        if parent and self.allows(user, parent, "find tasks") and request.method == "GET":
            user = parent["user"]
        if not rest and request.method == "POST":
            fields = self.fields(user, kind, request, "create")
            scope = None if "keys are global" in self.quirks else user
            key = scope, request.headers.get("Idempotency-Key") or object()
            if key not in self.replies:
                self.replies[key] = fields, dict(self.add(kind, user, fields, parent))
            sent, item = self.replies[key]
            return (201, item) if sent == fields else (422, None)
        if not rest:
            wanted = request.query.get("id")
            rows = [row for row in self.rows if row["kind"] == kind and row["parent"] is parent
                    and wanted in (None, str(row["item"]["id"]))]
            items = [row["item"] for row in rows
                     if self.allows(user, row, f"{'filter' if wanted else 'list'} {kind}")
                     or self.allows(user, row, f"list {kind}")]
            counts_all = "count projects" in self.quirks and user == OTHER
            return 200, {"items": items, "total": len(rows if counts_all else items)}
        if request.method == "GET":
            if "cache" not in self.quirks or not self.cached or self.cached[0] != request.path:
                self.cached = request.path, self.find(user, kind, rest[0], f"read {kind}", parent)
            return 200, self.cached[1]["item"]
        self.cached = None
        if request.method == "DELETE":
            return self.delete(user, kind, rest[0], parent, f"delete {kind}")
        late = "patch and then refuse" in self.quirks
        row = self.find(user, kind, rest[0], "patch and then refuse" if late else f"patch {kind}",
                        parent)
        row["item"].update(self.fields(user, kind, request, "patch"))
        return (403, None) if late and row["user"] != user else (200, row["item"])

    def delete(self, user, kind, id, parent, route):
        try:
            row = self.find(user, kind, id, route, parent)
        except Refusal:
            if "any delete is accepted" not in self.quirks:
                raise
            return 204, None
        self.rows = [each for each in self.rows if each is not row and each["parent"] is not row
                     and not (kind == "projects" and each["item"].get("project_id") == int(id)
                              and each["user"] == row["user"])]
        return 204, None
