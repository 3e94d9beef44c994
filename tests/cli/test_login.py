"""The settings' `auth` through each command, on a service whose tokens last so many requests."""
import contextlib
import http.server
import json
import secrets
import threading

import pytest

import hpt
import notes_service

PASSWORD = "open sesame"
LOGIN = {"operation": "POST /login", "body": {"user": "ann", "password": "$PASSWORD"}}
TOKEN = {"login": {**LOGIN, "token_at": "/token"}}


class Guarded(notes_service.Notes):
    uses = 25
    refusal = 401, {}
    most_logins = 1000
    deletes = True
    crashes = False

    def __init__(self):
        super().__init__()
        self.left = {}  # the requests that each token is still good for
        self.paths = []

    def guard(self, method, path, headers, sent):
        """The status, headers and body of a response that is not the store's; or None."""
        self.paths.append(path)
        if path == "/login":
            if sent.get("password") != PASSWORD or len(self.left) >= self.most_logins:
                return 403, {}, {"message": f"not with {sent.get('password')}"}
            self.left[token := secrets.token_hex(12)] = self.uses
            return 200, {"Set-Cookie": f"sid={token}; HttpOnly"}, {"token": token}
        given = headers["Authorization"] or headers["Cookie"] or ""
        token = given.removeprefix("Bearer ").removeprefix("sid=")
        if self.left.get(token, 0) <= 0:
            return *self.refusal, {}
        self.left[token] -= 1
        if method == "DELETE" and not self.deletes:
            return 405, {}, {}
        return (500, {}, {"saw": [token, PASSWORD]}) if method == "PUT" and self.crashes else None


class Handler(notes_service.Handler):
    def do_GET(self):
        if self.path == "/openapi.json":
            document = {**notes_service.document(""), "security": [{"token": []}], "components": {
                "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}}
            return self.answer(json.dumps(document).encode())
        length = int(self.headers["Content-Length"] or 0)
        sent = json.loads(self.rfile.read(length)) if self.path == "/login" else {}
        with self.server.lock:
            response = self.server.notes.guard(self.command, self.path, self.headers, sent)
        if not response:
            return super().do_GET()
        self.rfile.read(0 if sent else length)
        self.answer(json.dumps(response[2]).encode(), response[0], **response[1])

    do_POST = do_PATCH = do_PUT = do_DELETE = do_GET


@pytest.fixture
def service(tmp_path):
    with contextlib.ExitStack() as stack:
        server = stack.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.notes = notes = Guarded()
        server.lock = threading.Lock()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        stack.callback(server.shutdown)
        url = f"http://127.0.0.1:{server.server_port}"

        def run(auth, command, *args, password=PASSWORD):
            (tmp_path / "settings.yaml").write_text(json.dumps({"auth": auth}))
            spec = [] if command in ("replay", "sweep") else ["--spec", url + "/openapi.json"]
            result = hpt.run(command, *args, *spec, "--url", url, "--verbose",
                             "--config", tmp_path / "settings.yaml", env={"PASSWORD": password})
            assert hpt.shown(result, password, *notes.left) == []
            return result

        notes.run = run
        yield notes


@pytest.mark.parametrize("auth, refusal", [
    (TOKEN, (401, {})),
    ({"login": LOGIN}, (403, {})),
    ({"login": LOGIN}, (302, {"Location": "/welcome?next=/notes"})),
])
def test_a_campaign_outlasts_its_tokens_with_one_login_for_each(service, auth, refusal):
    service.refusal = refusal
    result = service.run(auth, "campaign", "--examples", 4, "--steps", 10, "--workers", 2)
    assert (result.status, result.report["leaks"], service.folders[""]) == (0, [], {})
    *replaced, _ = service.left.values()
    assert len(replaced) >= 2 and set(replaced) == {0}


def test_the_audits_unauthenticated_requests_are_refused_and_lead_to_no_login(service):
    service.uses = 10000
    result = service.run(TOKEN, "audit", "--include", "GET")
    assert ": 401" in result.stderr and len(service.left) == 1
    assert "auth" not in {finding["check"] for finding in result.findings}


def test_a_finding_names_a_variable_and_its_trace_cannot_name_a_login(service, tmp_path):
    service.crashes = True
    found = service.run(TOKEN, "stateless", "--include", "PUT", "--examples", 1)
    assert found.status == 1 and '"Authorization: Bearer $HIPPOTHESIS_TOKEN"' in found.stdout
    (path,) = found.traces
    assert "/login" not in path.read_text()

    service.uses, service.crashes, before = 3, False, len(service.left)
    assert service.run(TOKEN, "replay", path, "--curl").status == 0
    assert len(service.left) > before + 1

    auth = {"command": ["touch", str(tmp_path / "ran")]}
    path.write_text(json.dumps({**json.loads(path.read_text()), "auth": auth}))
    assert service.run({}, "replay", path).status == 2 and not (tmp_path / "ran").exists()


def test_a_login_that_stops_working_gives_exit_3_and_a_sweep_logs_in_to_finish(service):
    service.deletes, service.most_logins = False, 1
    stopped = service.run(TOKEN, "campaign", "--disposable")
    assert (stopped.status, stopped.findings) == (3, [])
    assert "cannot log in again" in stopped.stderr and service.paths.count("/login") == 2
    assert service.folders[""]
    assert service.run(TOKEN, "sweep", "--out", stopped.out).status == 3

    service.deletes, service.most_logins, service.uses = True, 1000, 3
    assert service.run(TOKEN, "sweep", "--out", stopped.out).status == 0
    assert service.folders[""] == {} and len(service.left) > 2


def test_a_wrong_password_gives_exit_3_and_a_mistake_in_the_settings_exit_2(service):
    refused = service.run(TOKEN, "hello", password="wrong word")
    assert refused.status == 3 and "/login answered 403: not with $PASSWORD" in refused.stderr
    mistaken = service.run({"login": {"body": {}}}, "stateless")
    assert mistaken.status == 2 and service.paths == ["/login"]
    assert 'settings.yaml: auth: login: "operation" is missing' in mistaken.stderr


def test_a_header_on_the_command_line_beats_the_settings(service):
    service.left["ready-made-token"] = 5
    result = service.run(TOKEN, "hello", "-H", "Authorization: Bearer ready-made-token")
    assert result.status == 0 and "/login" not in service.paths


def test_a_token_in_the_wrong_place_gives_exit_3_and_says_where_it_went(service):
    result = service.run({**TOKEN, "header": "X-Token"}, "stateless", "--examples", 2)
    assert result.status == 3 and "went in the header X-Token" in result.stderr
    assert len(service.left) <= 5


@pytest.mark.parametrize("output", ["$1", "Bearer $1", '{\\"access_token\\": \\"$1\\"}'])
def test_a_command_runs_beside_the_settings_with_no_shell(service, tmp_path, output):
    service.left["`id`;*|token"] = 5
    (tmp_path / "print-token").write_text(f'#!/bin/sh\necho "{output}"\n')
    (tmp_path / "print-token").chmod(0o755)
    result = service.run({"command": ["./print-token", "`id`;*|token"]}, "hello")
    assert result.status == 0 and "GET /notes answered 200" in result.stdout


@pytest.mark.parametrize("command, message", [
    (["./absent"], "No such file"),
    (["true"], "true gave no token"),
    (["yes"], "yes printed more than 64 KiB"),
    (["sh", "-c", "echo one; echo two"], "something other than a token"),
    (["sh", "-c", "echo no $1 or 0123abcd4567 >&2; exit 7", "sh", "$PASSWORD"],
     "sh ended with status 7: no $PASSWORD or …"),
])
def test_a_command_that_gives_no_token_gives_exit_3(service, command, message):
    result = service.run({"command": command}, "stateless")
    assert result.status == 3 and message in result.stderr and service.paths == []


def test_a_command_that_hangs_is_ended(service):
    result = service.run({"command": ["sleep", "600"]}, "stateless", "--timeout", 0.1)
    assert result.status == 3 and "sleep did not end within 0.1 s" in result.stderr
