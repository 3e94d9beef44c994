"""What an exported program does, on a service whose ids and text are awkward."""
import contextlib
import http.server
import json
import re
import threading

import pytest

import exported
import hpt

BIG = 2 ** 53 + 1  # the first integer that a double rounds
TEXT = "it's \"$(touch x)\" `touch x` {a} %s \\n\n\\ é😀\nEOF\n\"\"\""
NAME = "hpt-xxxxxxx-a"
CREDENTIALS = ["Authorization: Bearer $HIPPOTHESIS_HEADER_AUTHORIZATION"]


def exchange(method, path, status, **rest):
    return {"method": method, "path": path, "status": status, "credentials": CREDENTIALS,
            "operation": re.sub(r"\d", "{id}", f"{method} {path}"), **rest}


TRACE = {
    "format": 1, "machine": "inferred-note",
    "steps": [
        {"rule": "create_note", "makes": "note1", "args": {"body": {"name": NAME, "text": TEXT}},
         "exchanges": [exchange(
             "POST", "/notes", 201, body={"name": NAME, "text": TEXT}, response={"id": 7},
             makes=[{"resource": "note", "id": 7, "id_at": "/id", "undo": {
                 "method": "DELETE", "path": "/notes/7", "credentials": CREDENTIALS}}])]},
        {"rule": "read_note", "uses": ["note1"], "exchanges": [exchange(
            "GET", "/notes/7", 200, response={"id": 7, "name": NAME, "text": "it's"})]}],
    "divergence": {"step": 1, "signature": "model GET /notes/{id} 2xx /text", "check": "model",
                   "operation": "GET /notes/{id}", "law": "read-after-write", "path": "/text",
                   "message": TEXT, "expected": TEXT, "observed": "it's"}}


class Notes(http.server.BaseHTTPRequestHandler):
    def respond(self):
        notes, status, body = self.server.notes, 404, {}
        if self.headers["Authorization"] != "Bearer right":
            status = 401
        elif self.command == "POST" and self.headers["Content-Type"] == "application/json":
            note = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.server.posted.append(note)
            status, body = 201, {"id": BIG}
            notes[f"/notes/{BIG}"] = {**body, **note, "text": note["text"][:self.server.keeps]}
        elif self.path in notes:
            status, body = 200, (notes.pop if self.command == "DELETE" else notes.get)(self.path)
        text = json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_DELETE = respond

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def notes():
    with http.server.HTTPServer(("127.0.0.1", 0), Notes) as server:
        server.notes, server.posted, server.keeps = {}, [], None
        server.variables = {"HIPPOTHESIS_URL": f"http://127.0.0.1:{server.server_port}/",
                            "HIPPOTHESIS_HEADER_AUTHORIZATION": "Bearer right"}
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    path = tmp_path_factory.mktemp("export") / "trace.json"
    path.write_text(json.dumps(TRACE))
    return path


@pytest.fixture(scope="module", params=exported.LANGUAGES)
def program(request, trace):
    return exported.program_of(trace, request.param)


def test_it_makes_fresh_names_keeps_text_and_big_ids_and_cleans_up_either_way(program):
    with notes() as server:
        for server.keeps, status in (4, 1), (None, 0):
            done = exported.run(program, server.variables)
            assert (done.returncode, server.notes) == (status, {}), done.stderr
    assert [note["text"] for note in server.posted] == [TEXT, TEXT]
    assert len({NAME, *(note["name"] for note in server.posted)}) == 3


def test_a_service_that_is_unnamed_down_or_refusing_is_neither_a_fault_nor_a_pass(program):
    with notes() as server:
        for change in ({"HIPPOTHESIS_URL": ""}, {"HIPPOTHESIS_URL": hpt.CLOSED_URL},
                       {"HIPPOTHESIS_HEADER_AUTHORIZATION": "Bearer wrong"}):
            done = exported.run(program, {**server.variables, **change})
            assert done.returncode == 3 and "could not test" in done.stderr, done.stderr
            assert "wrong" not in done.stderr


def test_pytest_gives_the_same_statuses(trace):
    program = exported.program_of(trace, "pytest")
    with notes() as server:
        server.keeps = 4
        assert exported.run(program, server.variables, under_pytest=True).returncode == 1
    assert exported.run(program, {}, under_pytest=True).returncode == 3


def test_a_task_is_followed_though_a_request_had_its_number(tmp_path):
    trace = json.loads(json.dumps(TRACE))
    trace["steps"].insert(1, {"rule": "add", "uses": ["note1"], "args": {"n": 1}, "exchanges": [
        exchange("PUT", "/notes/7", 202, body={"n": 1}, response={"task_id": 1}),
        exchange("GET", "/tasks/1", 200, poll=5, response={"status": "done"})]})
    (tmp_path / "trace.json").write_text(json.dumps(trace))
    assert 'GET "/tasks/$' in exported.program_of(tmp_path / "trace.json", "sh")
