"""What a run makes of a capture that shows only a little of its service."""
import itertools
import json

import pytest

import hpt
import small_api
from small_api import Refusal

TOKEN = "tok-4f9a-browser"
THEIRS = {"id": 7, "text": "Milk", "zone": "eu-west", "done": False, "owner": "x", "rank": 1}


class Notes(small_api.Service):
    """It pages, sends nulls, takes wrong types and explains no refusal. The capture shows none."""

    def __init__(self, *quirks):
        super().__init__(*quirks)
        self.ids = itertools.count(100)
        self.notes = {id: {**THEIRS, "id": id, "link": TOKEN} for id in range(1, 21)}

    def answer(self, request):
        top, *rest = request.path
        body = request.body if isinstance(request.body, dict) else {}
        if top == "boards":
            return (200, [{"id": 7}]) if not rest else (201, {"id": 1})
        if not rest and request.method == "GET":
            return 200, list(self.notes.values())[:20]
        if not rest:
            if body.get("zone") != "eu-west":
                raise Refusal(400)
            note = {"id": next(self.ids), "text": body.get("text"), "zone": "eu-west",
                    "done": False, "owner": "x", "rank": None}
            self.notes[note["id"]] = note
            return 201, note
        note = self.notes.get(int(rest[0])) if rest[0].isdigit() else None
        if not note:
            raise Refusal(404)
        if request.method == "DELETE":
            return 200, self.notes.pop(note["id"])
        if request.method == "PUT":
            note["done"] = body.get("done", False)
            note["text"] = note["text"] if "keeps-text" in self.quirks else body.get("text")
        return 200, note


def entry(method, url, status=200, sent=None, shown=None):
    """As Firefox writes one."""
    def body(value):
        return {"mimeType": "application/json", "text": json.dumps(value)}

    request = {"method": method, "url": url, "headers": [{"name": "X-Auth-Token", "value": TOKEN}]}
    return {"request": {**request, **({"postData": {**body(sent), "params": []}} if sent else {})},
            "response": {"status": status, "content": body(shown) if shown else {"size": -1}}}


def save(path, *entries):
    path.write_text(json.dumps({"log": {"creator": {"name": "Firefox"}, "entries": entries}}))
    return path


def visit(url, folder):
    return save(folder / "visit.har",
                entry("POST", url + "/notes", 201,
                      {"text": "Milk", "zone": "eu-west", "done": False}, THEIRS),
                entry("GET", url + "/notes", shown=[THEIRS]),
                entry("GET", url + "/notes/7", shown=THEIRS),
                entry("PUT", url + "/notes/7", 200, {"text": "Tea", "done": True, "owner": "x"}),
                entry("DELETE", url + "/notes/7", 204),
                entry("GET", url + "/boards", shown=[{"id": 7}]),
                entry("POST", url + "/boards/7/pins", 201, {"text": "Hi"}, {"id": 3}),
                entry("DELETE", url + "/boards/7/pins/3", 204))


@pytest.mark.parametrize("command", ["campaign", "stateless", "audit"])
def test_what_the_capture_did_not_show_is_no_finding_and_its_ids_get_no_write(command, tmp_path):
    service = Notes()
    before = json.dumps(service.notes)
    with service.serving():
        url = service.url
        result = hpt.run(command, "--spec", visit(url, tmp_path), "--url", url, "--examples", 3)
    assert (result.status, result.findings, result.report["questions"]) == (0, [], [])
    assert "PUT /notes/{note_id}" in hpt.named(result, "passed")
    assert json.dumps(service.notes) == before
    assert len({each.body.get("text") for each in service.requests
                if each.method == "POST" and isinstance(each.body, dict)
                and isinstance(each.body.get("text"), str)}) > 2
    assert not [each for each in service.requests if each.method != "GET" and "7" in each.path]
    assert TOKEN not in str([(each, each.headers.items()) for each in service.requests])
    assert not hpt.shown(result, TOKEN)


def test_without_the_bodies_of_responses_a_field_may_be_write_only(tmp_path):
    with Notes().serving() as service:
        url = service.url + "/notes"
        sent = {"text": "Milk", "zone": "eu-west", "greeting": "Hello"}
        capture = save(tmp_path / "a.har", entry("POST", url, 201, sent), entry("GET", url + "/7"),
                       entry("DELETE", url + "/7"))
        result = hpt.run("campaign", "--spec", capture, "--url", service.url, "--examples", 2)
    assert result.status == 0 and "read_note" in small_api.succeeded(result)


def test_a_field_that_the_page_set_must_be_stored(tmp_path):
    with Notes("keeps-text").serving() as service:
        url = service.url
        result = hpt.run("campaign", "--spec", visit(url, tmp_path), "--url", url, "--fail-fast")
    assert [finding["path"] for finding in result.findings] == ["/text"]


def test_without_its_mark_an_operation_of_the_printed_document_binds(tmp_path):
    with Notes().serving() as service:
        url = service.url
        document = json.loads(hpt.run("list", "operations", "--as", "openapi", "--include", "notes",
                                      "--spec", visit(url, tmp_path)).stdout)
        assert list(document["paths"]) == ["/notes", "/notes/{note_id}"]
        del document["paths"]["/notes/{note_id}"]["delete"]["x-hpt-observed"]
        (tmp_path / "api.json").write_text(json.dumps(document))
        result = hpt.run("stateless", "--spec", tmp_path / "api.json", "--url", url, "--fail-fast")
    assert [(each["operation"], each["check"]) for each in result.findings] == [
        ("DELETE /notes/{note_id}", "declaration")]


def test_captures_add_to_a_document_by_flags_or_settings_whatever_they_are_called(tmp_path):
    url = hpt.CLOSED_URL
    (tmp_path / "api.yaml").write_text("openapi: 3.0.3\npaths: {'/a/{key}': {get: {}}}")
    save(tmp_path / "one.HAR", entry("GET", url + "/a/x"), entry("DELETE", url + "/a/x"))
    save(tmp_path / "two.json", entry("GET", url + "/b"))
    (tmp_path / "both.yaml").write_text("spec: [one.HAR, api.yaml, two.json]")
    for args in (["--config", tmp_path / "both.yaml"],
                 [f"--spec={tmp_path / name}" for name in ("one.HAR", "api.yaml", "two.json")]):
        lines = hpt.run("list", "operations", "--url", url, *args).stdout.splitlines()
        assert lines == ["GET /a/{key}", "DELETE /a/{key}", "GET /b"]


def test_beside_the_catalog_it_rebinds_a_guess_that_is_elsewhere(tmp_path):
    url = hpt.CLOSED_URL + "/api/v1/analytics/time-series"
    save(tmp_path / "a.har", entry("GET", url + "?metric=searches"))
    (tmp_path / "hippothesis.yaml").write_text("services: {search_proxy: {spec: a.har}}")
    lines = hpt.run("list", "operations", "--include", "get_analytics", cwd=tmp_path).stdout
    assert lines.endswith("GET /api/v1/analytics/time-series\n")


def test_a_capture_of_another_url_or_past_the_limit_is_refused(tmp_path):
    capture = save(tmp_path / "a.har", entry("GET", "https://shop.invalid/api/a"))
    result = hpt.run("campaign", "--spec", capture, "--url", hpt.CLOSED_URL)
    assert result.status == 2 and "went to https://shop.invalid (1)" in result.stderr
    with capture.open("w") as file:
        file.truncate((128 << 20) + 1)
    result = hpt.run("campaign", "--spec", capture, "--url", hpt.CLOSED_URL)
    assert result.status == 2 and "larger than the limit of 128" in result.stderr
