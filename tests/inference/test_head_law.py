"""HEAD agrees with GET, on a small store of notes."""
import contextlib
import http.server
import itertools
import json
import threading
import time
import uuid

import pytest

import hpt

NOTE = {"content": {"application/json": {"schema": {"type": "object", "properties": {
    "id": {"type": "string", "readOnly": True}, "text": {"type": "string"}}}}}}
HEAD = {"head": {"responses": {"200": {}}}}
DOCUMENT = {"openapi": "3.1.0", "paths": {
    "/notes": {"post": {"requestBody": {"required": True, **NOTE}, "responses": {"201": NOTE}}},
    "/notes/{id}": {"get": {"responses": {"200": NOTE}}, "delete": {"responses": {"204": {}}}},
    "/notes/{note_id}": HEAD}}


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def answer(self, status, note=None, **headers):
        self.server.methods.add(self.command)
        text = json.dumps(note).encode() if note else b""
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            if value:
                self.send_header(name, value)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else text)

    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        path = "/notes/" + uuid.uuid4().hex
        self.server.notes[path] = {**sent, "id": path[7:]} if isinstance(sent, dict) else None
        self.answer(201 if self.server.notes[path] else 400, self.server.notes[path])

    def do_DELETE(self):
        note = self.server.notes.pop(self.path, None)
        if note:
            self.server.deleted[self.path] = time.monotonic()
        self.answer(204 if note else 404)

    def do_GET(self):
        note, quirk = self.server.notes.get(self.path), self.server.quirk
        status, headers = 200 if note else 404, {"ETag": '"1"'}
        if quirk == "edited by others":
            headers["ETag"] = f'"{next(self.server.versions)}"'
        if self.command == "HEAD":
            age = time.monotonic() - self.server.deleted.get(self.path, 0)
            if quirk == "finds the deleted" or (quirk == "lags" and age < 0.03):
                status = 200
            headers.update({"wrong type": {"Content-Type": "text/html"},
                            "wrong tag": {"ETag": '"0"'},
                            "no headers": {"Content-Type": None, "ETag": None},
                            "respells": {"Content-Type": "Application/JSON", "ETag": 'W/"1"'},
                            }.get(note and quirk, {}))
        self.answer(status, note, **headers)

    do_HEAD = do_GET


@contextlib.contextmanager
def serve(quirk=None):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.quirk, server.notes, server.deleted, server.methods = quirk, {}, {}, set()
        server.versions, server.url = itertools.count(), f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def campaign(server, tmp_path, *args):
    (tmp_path / "api.json").write_text(json.dumps(DOCUMENT))
    return hpt.run("campaign", "--spec", tmp_path / "api.json", "--url", server.url, "--seed", 1,
                   "--examples", 4, "--races", 0, "--fail-fast", *args)


@pytest.mark.parametrize("quirk, path, steps", [("finds the deleted", "/status", 3),
                                                ("wrong type", "/headers/content-type", 2),
                                                ("wrong tag", "/headers/etag", 2)])
def test_a_head_that_differs_is_a_finding_that_replays_alone(tmp_path, quirk, path, steps):
    with serve(quirk) as server:
        result = campaign(server, tmp_path)
        (finding,) = result.findings
        assert (finding["law"], finding["path"]) == ("head-agrees-with-get", path)
        assert (finding["operation"], finding["steps"]) == ("HEAD /notes/{note_id}", steps)
        assert hpt.run("replay", result.traces[0], "--url", server.url).status == 1
    with serve() as server:
        assert hpt.run("replay", result.traces[0], "--url", server.url).status == 0
        assert "HEAD" in server.methods


@pytest.mark.parametrize("quirk", [None, "lags", "edited by others", "no headers", "respells"])
def test_a_head_that_agrees_or_soon_will_passes(tmp_path, quirk):
    with serve(quirk) as server:
        result = campaign(server, tmp_path)
    assert result.status == 0
    ran = {rule["rule"]: rule["succeeded"] for rule in result.report["machines"][0]["rules"]}
    assert ran["head_note"] and ran["head_deleted_note"]
    assert "belongs to no inferred resource" not in json.dumps(result.report)


@pytest.mark.parametrize("narrowing", [["--exclude", "^HEAD"], ["--include", "^(GET|POST|DELETE)"]])
def test_a_head_that_is_not_selected_is_not_sent(tmp_path, narrowing):
    with serve("wrong tag") as server:
        assert campaign(server, tmp_path, *narrowing).status == 0
    assert server.methods == {"POST", "GET", "DELETE"}
