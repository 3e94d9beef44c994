"""An item of a batch fares as it would alone, and a refused batch changes nothing."""
import contextlib
import copy

import pytest
import yaml

import hpt
import tickets
from tickets import FIELDS, NEW, NUMBER, operation, record, run


def array(items):
    return {"type": "array", "items": items}


class Batches(tickets.Tickets):
    """A batch is all or nothing unless "partial". Urgent tickets may resist a first delete."""

    def __init__(self, quirks):
        super().__init__(quirks)
        self.batches, self.checked = 0, None
        self.create({"title": "theirs"})

    def fields_of(self, body):
        fields = super().fields_of(body)
        if self.has("lower case") and "title" in fields:
            fields["title"] = fields["title"].lower()[:60]
        return fields

    def create(self, body):
        rows = self.rows if self.checked is None else self.checked
        if self.has("unique") and body["title"] in [row["title"] for row in rows.values()]:
            raise ValueError
        return super().create(body)

    def one(self, method, item):
        if method == "POST":
            if self.has("not validated"):
                key = next(self.ids)
                self.rows[key] = {**tickets.DEFAULTS, **item, "id": key}
                return 201, self.rows[key]
            self.fields_of(item)
            return 201, self.create({**item, "tags": []} if self.has("tags dropped") else item)
        if method == "PATCH":
            changes = {**(tickets.DEFAULTS if self.has("patch replaces") else {}),
                       **(self.changes if self.has("changes carry over") else {}), **item}
            self.changes = changes
            single = super().handle if self.has("patch takes any title") else self.handle
            return single(method, f"/tickets/{item['id']}", {}, changes)
        single = super().handle if self.has("guard forgotten") else self.handle
        return single(method, f"/tickets/{item}", {}, {})

    def batch(self, method, items):
        self.batches += 1
        before, results = copy.deepcopy(self.rows), []
        self.changes, self.checked = {}, before if self.has("checked beforehand") else None
        for item in items[:1] if self.has("first only") else items:
            has_stopped = self.has("stops quietly") and results and results[0]["status"] == 404
            try:
                status, body = (204, None) if has_stopped else self.one(method, item)
            except (ValueError, KeyError, TypeError, AttributeError):
                status, body = 400, None
            results.append({"status": status, "ticket": body,
                            "id": item if method == "DELETE" else None})
        self.checked = None
        if self.has("partial") or all(each["status"] < 400 for each in results):
            return 200, {"results": results}
        if self.has("admits"):
            return 400, {"results": results}
        if not self.has("no rollback"):
            self.rows = before
        return 400, {"error": "an item is wrong"}

    def handle(self, method, path, query, body):
        if path == "/tickets/bulk":
            return self.batch(method, body["items"] if method == "POST" else body)
        if path == "/tickets/bulk-delete":
            return self.batch("DELETE", body["ids"])
        if method == "PATCH" and self.has("unique") and body.get("title") in [
                row["title"] for key, row in self.rows.items() if path != f"/tickets/{key}"]:
            return 409, {"error": "the title is taken"}
        if method == "DELETE" and self.has("guarded"):
            row = super().handle("GET", path, query, body)[1]
            if row.get("urgent") and row["id"] not in self.written.setdefault("warned", set()):
                self.written["warned"].add(row["id"])
                return 409, {"error": "it is urgent"}
        return super().handle(method, path, query, body)


@contextlib.contextmanager
def serve(*quirks):
    with tickets.serve(*quirks, kind=Batches) as server:
        paths = server.document["paths"]
        del paths["/tickets/count"], paths["/tickets"]["get"]["parameters"][:-2]
        paths["/tickets/bulk"] = {
            "post": operation("200", body=record(items=array(NEW))),
            "patch": operation("200", body=array(record(id=NUMBER, **FIELDS)))}
        paths["/tickets/bulk-delete"] = {"post": operation("200", body=record(ids=array(NUMBER)))}
        yield server


def test_learning_finds_each_batch(tmp_path):
    with serve() as server:
        result = run("learn", server, tmp_path)
    assert yaml.safe_load((result.out / "learned.yaml").read_text())["resources"]["ticket"][
        "batches"] == {"create": {"send": "POST /tickets/bulk", "at": "/items"},
                       "patch": {"send": "PATCH /tickets/bulk", "id": "id"},
                       "delete": {"send": "POST /tickets/bulk-delete", "at": "/ids"}}


@pytest.mark.parametrize("quirks, sign", [
    (["no rollback"], "/refused [batch-is-its-items"),
    (["first only"], "/skipped [batch-is-its-items"),
    (["not validated"], "/accepted [batch-is-its-items"),
    (["guarded", "guard forgotten"], "bulk-delete 2xx /accepted [batch-is-its-items"),
    (["partial", "stops quietly"], "bulk-delete 2xx /skipped [batch-is-its-items"),
    (["unique", "checked beforehand"], "/unique [batch-is-its-items"),
    (["unique", "patch takes any title"], "PATCH /tickets/bulk 2xx /accepted [batch-is-its-items"),
    (["changes carry over"], "write-changes-only-what-it-names"),
    (["tags dropped"], "read-after-write"),
    (["patch replaces"], "write-changes-only-what-it-names")])
def test_a_batch_that_differs_from_its_items_is_a_finding(tmp_path, quirks, sign):
    with serve(*quirks) as server:
        result = run("campaign", server, tmp_path, "--races", 0, "--fail-fast", "--steps", 10,
                     settings={"unique": ["title"], "laws": {"unique-is-held-and-freed": False}}
                     if "unique" in quirks else None)
    assert sign in result.findings[0]["signature"] and "in_batch" in result.traces[0].read_text()
    with serve(*{"unique"} & {*quirks}) as server:
        assert hpt.run("replay", result.traces[0], "--url", server.url).status == 0


@pytest.mark.parametrize("quirks", [["lower case"], ["partial"], ["admits"]])
def test_a_correct_batch_passes_and_touches_only_what_the_run_made(tmp_path, quirks):
    with serve(*quirks) as server:
        theirs = copy.deepcopy(server.store.rows)
        result = run("campaign", server, tmp_path, "--examples", 6)
        assert server.store.rows == theirs
    assert result.status == 0 and not result.report["leaks"]
    rules = result.report["machines"][0]["rules"]
    assert sum("in_batch" in each["rule"] and each["succeeded"] > 0 for each in rules) == 5


def test_a_batch_that_is_not_selected_is_not_sent(tmp_path):
    batches = {"delete": {"send": "POST /tickets/bulk-delete", "at": "/ids"}}
    with serve() as server:
        result = run("campaign", server, tmp_path, "--examples", 2, "--include",
                     r" /tickets(/\{id\})?$", settings={"batches": batches})
    assert result.status == 0 and not server.store.batches
