"""Accounts with ETags, idempotency keys, a PUT and either kind of patch."""
import copy
import hashlib
import itertools
import json

from small_api import Refusal, Service, operation, record

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
FIELDS = {"name": TEXT, "tags": {"type": "array", "items": TEXT},
          "meta": {"type": "object", "additionalProperties": {"type": ["string", "null"]}}}
DEFAULTS = {"tags": [], "meta": {}}
KEPT = {name: {**NUMBER, "readOnly": True} for name in ("id", "balance", "looks")}
OPERATIONS = {"type": "array", "items": record(["op", "path"], op=TEXT, path=TEXT, value={})}


class Accounts(Service):
    def __init__(self, *quirks):
        super().__init__(*quirks)
        self.rows, self.versions, self.replies, self.first_tags = {}, {}, {}, {}
        self.ids, self.bodies = itertools.count(1), {}

    def document(self):
        shown, whole = record(**KEPT, **FIELDS), record(["name"], **FIELDS)
        required = "conditions are required" in self.quirks
        guarded = {"headers": ["If-Match"], "required": required}
        keyed = {"headers": ["Idempotency-Key"], "required": required}
        patch = ((OPERATIONS, "application/json-patch+json") if "json patch" in self.quirks
                 else (record(**FIELDS), "application/merge-patch+json"))
        id = [{"name": "id", "in": "path", "required": True, "schema": NUMBER}]
        create, update = operation(201, shown, whole, **keyed), operation(200, shown, *patch,
                                                                          **guarded)
        if "keys are described" in self.quirks:
            create["parameters"][0]["description"] = "With a different body, it gets a 422."
        credit = operation(200, shown, **keyed)
        if "key is a field" in self.quirks:
            create = operation(201, shown, record(["name", "idempotency_key"], **FIELDS,
                                                  idempotency_key=TEXT))
        if "key is a parameter" in self.quirks:
            credit = operation(200, shown, query={
                "requestId": {**TEXT, "description": "Makes the request idempotent."}})
        if "both patches" in self.quirks:
            update["requestBody"]["content"].update({
                "application/json-patch+json": {"schema": OPERATIONS},
                "application/merge-patch+json": {"schema": record(**FIELDS)}})
        return {"openapi": "3.1.0", "paths": {
            "/accounts": {"post": create,
                          "get": operation(200, {"type": "array", "items": shown})},
            "/accounts/{id}": {"parameters": id,
                               "get": operation(200, shown, headers=["If-None-Match"]),
                               "put": operation(200, shown, whole, **guarded),
                               "patch": update,
                               "delete": operation(204, **guarded)},
            "/accounts/{id}/credit": {"parameters": id, "post": credit}}}

    def tag(self, id):
        if "tags are hashes" in self.quirks:
            return f'"{hashlib.sha1(json.dumps(self.rows[id]).encode()).hexdigest()}"'
        return f'{"W/" if "tags are weak" in self.quirks else ""}"{self.versions[id]}"'

    def show(self, status, id):
        return status, copy.deepcopy(self.rows[id]), {"ETag": self.tag(id)}

    def let_others_in(self, quirk):
        if quirk in self.quirks:
            self.lock.wait(0.01)

    def once(self, request, carry_out):
        key, route = request.headers.get("Idempotency-Key"), request.path[-1]
        key = key or request.query.get("requestId")
        if isinstance(request.body, dict) and "key is a field" in self.quirks:
            key = str(request.body.get("idempotency_key"))
        if not key and "conditions are required" in self.quirks:
            raise Refusal(400)
        if not key or f"key ignored by {route}" in self.quirks:
            return carry_out()
        if self.bodies.setdefault(key, request.body) != request.body:
            if "keys are by body" in self.quirks:
                return carry_out()
            if "keys ignore the body" not in self.quirks:
                raise Refusal(422)
        if key in self.replies:
            if "replay makes a twin" in self.quirks:
                carry_out()
            return (409, None) if "replays are refused" in self.quirks else self.replies[key]
        self.let_others_in(f"key races in {route}")
        self.replies[key] = carry_out()
        return self.replies[key]

    def store(self, id, fields):
        row = {**copy.deepcopy(DEFAULTS), **fields}
        if not (isinstance(row.get("name"), str) and isinstance(row["tags"], list)
                and isinstance(row["meta"], dict)
                and all(isinstance(each, str) for each in row["tags"])
                and all(each is None or isinstance(each, str) for each in row["meta"].values())):
            raise Refusal(422)
        kept = self.rows.get(id, {"id": id, "balance": 0, "looks": 0})
        self.rows[id] = {**kept, **{name: row[name] for name in FIELDS}}
        self.versions[id] = self.versions.get(id, 0) + 1

    def create(self, request):
        id = next(self.ids)
        self.store(id, request.body if isinstance(request.body, dict) else {})
        return self.show(201, id)

    def credit(self, id):
        self.rows[id]["balance"] += 5
        self.versions[id] += "credit keeps the tag" not in self.quirks
        return self.show(200, id)

    def read(self, request, id):
        tags = [self.tag(id)]
        if "304 for the first tag" in self.quirks:
            tags.append(self.first_tags.setdefault(id, self.tag(id)))
        wanted = request.headers.get("If-None-Match")
        if wanted in tags or (wanted and "304 for any tag" in self.quirks):
            return 304, None
        self.rows[id]["looks"] += "reads are counted" in self.quirks
        return self.show(200, id)

    def merged(self, old, patch, depth=0):
        if not isinstance(patch, dict):
            return patch
        is_shallow = depth and "merge is shallow" in self.quirks
        new = dict(old) if isinstance(old, dict) and not is_shallow else {}
        for name, value in patch.items():
            if value is not None or (depth and "merge stores null" in self.quirks):
                new[name] = self.merged(new.get(name), value, depth + 1)
            elif not (depth and "merge skips null" in self.quirks):
                new.pop(name, None)
        return new

    def apply(self, row, each):
        *above, key = [part.replace("~1", "/") for part in each["path"].split("/")[1:]]
        holder = row[above[0]] if above else row
        if each["op"] == "test":
            if holder[key] != each["value"] and "test is skipped" not in self.quirks:
                raise Refusal(409)
        elif each["op"] == "remove":
            del holder[int(key) if isinstance(holder, list) else key]
        elif isinstance(holder, list):
            place = len(holder) if key == "-" else range(len(holder) + 1)[int(key)]
            holder[place:place + ("add overwrites" in self.quirks)] = [each["value"]]
        else:
            holder[key] = each["value"]

    def patched(self, id, patch):
        if not isinstance(patch, list):
            return self.merged(self.rows[id], patch)
        row = copy.deepcopy(self.rows[id])
        try:
            for each in patch:
                self.apply(row, each)
        except (LookupError, TypeError, ValueError, AttributeError):
            raise Refusal(422) from None
        return row

    def write(self, request, id):
        if request.method == "DELETE":
            del self.rows[id]
            return 204, None
        fields = self.patched(id, request.body) if request.method == "PATCH" else request.body
        if not isinstance(fields, dict):
            raise Refusal(422)
        if (request.method == "PUT" and "put appends" in self.quirks
                and isinstance(fields.get("tags"), list)):
            fields["tags"] = self.rows[id]["tags"] + fields["tags"]
        self.store(id, fields)
        if request.method == "PUT" and "put empties the balance" in self.quirks:
            self.rows[id]["balance"] = 0
        return self.show(200, id)

    def listing(self):
        rows = [self.versions[id] for id in self.rows]
        tagged = [list(self.rows), "list tag is of the ids" in self.quirks or rows]
        tag = hashlib.sha1(json.dumps(tagged).encode()).hexdigest()
        return 200, list(self.rows.values()), {"ETag": f'W/"{tag}"'}

    def answer(self, request):
        if len(request.path) == 1:
            return (self.listing() if request.method == "GET"
                    else self.once(request, lambda: self.create(request)))
        id = int(request.path[1]) if request.path[1].isdigit() else None
        if id not in self.rows:
            raise Refusal(404)
        if request.method == "GET":
            return self.read(request, id)
        if request.method == "POST":
            return self.once(request, lambda: self.credit(id))
        tag = request.headers.get("If-Match")
        if not tag and self.quirks & {"conditions are required", "428 without a condition"}:
            raise Refusal(428)
        if tag not in (None, "*", self.tag(id)):
            if "412 after the write" in self.quirks and request.method != "DELETE":
                self.write(request, id)
            form = "JSON Patch" if isinstance(request.body, list) else request.method
            if f"tag ignored by {form}" not in self.quirks:
                raise Refusal(412)
        if tag and request.method != "DELETE":
            self.let_others_in("tag races")
        if id not in self.rows:
            raise Refusal(404)
        return self.write(request, id)
