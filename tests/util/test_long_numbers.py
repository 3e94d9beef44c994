"""Ids that no double or int64 holds reach the server as it wrote them."""
import contextlib
import http.server
import json
import threading

import pytest

import hpt

ROW = {"content": {"application/json": {"schema": {
    "type": "object", "required": ["label"], "properties": {
        "id": {"type": "integer", "readOnly": True}, "label": {"type": "string"},
        "checksum": {"type": "integer", "readOnly": True, "maximum": 2**64 - 1}}}}}}
DOCUMENT = {"openapi": "3.0.3", "paths": {
    "/rows": {"post": {"requestBody": ROW, "responses": {"201": ROW}}},
    "/rows/{id}": {"parameters": [{"name": "id", "in": "path", "schema": {"type": "integer"}}],
                   "get": {"responses": {"200": ROW}}, "delete": {"responses": {"204": {}}}}}}


class Handler(http.server.BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def answer(self, status, row=None):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(row).encode() if row else b"")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
        self.server.last += 1
        row = {**body, "id": self.server.last, "checksum": 2**64 - 1}
        self.server.rows[f"/rows/{self.server.last}"] = row
        self.answer(201, row)

    def do_GET(self):
        row = self.server.rows.get(self.path)
        self.answer(200 if row else 404, row)

    def do_DELETE(self):
        if self.server.refuses:
            return self.answer(403)
        self.answer(204 if self.server.rows.pop(self.path, None) else 404)


@contextlib.contextmanager
def store(theirs):
    """Somebody else's row has the id just before the first of ours."""
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.last, server.refuses = theirs, False
        server.rows = {f"/rows/{theirs}": {"id": theirs, "label": "theirs"}}
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def run(tmp_path):
    (tmp_path / "api.json").write_text(json.dumps(DOCUMENT))
    return lambda command, server, *more: hpt.run(
        command, "--spec", "api.json", "--url", server.url, "--out", "out", *more, cwd=tmp_path)


@pytest.mark.parametrize("theirs", [2**53, 2**63, 10**30])
@pytest.mark.parametrize("command", ["stateless", "campaign"])
def test_our_rows_are_deleted_and_their_neighbour_stays(run, command, theirs):
    with store(theirs) as server:
        result = run(command, server, "--examples", 2)
    assert result.status == 0 and server.last > theirs
    assert list(server.rows) == [f"/rows/{theirs}"]


def test_a_sweep_finds_a_long_id_in_the_ledger(run):
    with store(10**30) as server:
        server.refuses = True
        run("stateless", server, "--examples", 1)
        assert len(server.rows) > 1
        server.refuses = False
        assert run("sweep", server).status == 0
    assert list(server.rows) == [f"/rows/{10**30}"]
