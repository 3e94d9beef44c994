"""`stateless` and `hello` with --spec, on a small service with a few faults."""
import http.server
import itertools
import json
import re
import threading

import pytest

import hpt

AUTH = ["-H", "Authorization: Bearer shelf-token"]


def operation(status=200, schema=None, body=None):
    content = {"content": {"application/json": {"schema": schema}}} if schema else {}
    request = {"required": True, "content": {"application/json": {"schema": body}}}
    return {"responses": {str(status): content}, **({"requestBody": request} if body else {})}


NAMED = {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}}
THING = {"type": "object", "properties": {"id": {"type": "integer"}, "name": {"type": "string"}}}
DOCUMENT = {"openapi": "3.1.0", "paths": {
    "/shelves": {"post": operation(200, THING, NAMED)},
    "/shelves/{shelf}": {"get": operation(200, THING), "delete": operation(204)},
    "/shelves/{shelf}/books": {"post": operation(201, THING, NAMED)},
    "/shelves/{shelf}/books/{book}": {"get": operation(200, THING), "delete": operation(204)},
    "/branches": {"get": operation(200, {"type": "array", "items": THING})},
    "/branches/{id}": {"get": operation(200, THING), "delete": operation(204)},
    "/missing": {"get": operation()},
    "/broken": {"get": {"responses": {"200": {"$ref": "#/nowhere"}}}},
    "/signup": {"post": operation(200, None, NAMED)},
    "/reindex": {"post": operation(202)},
}}
for path, item in DOCUMENT["paths"].items():
    item["parameters"] = [
        {"name": name, "in": "path", "required": True, "schema": {"type": "integer"}}
        for name in re.findall(r"{(\w+)}", path)]


class Handler(http.server.BaseHTTPRequestHandler):
    """Ids count from 1 for each kind of thing. Reading a book crashes."""
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def route(self, body):
        things = self.server.things
        if self.path == "/signup":
            return 400, {}
        if self.headers["Authorization"] != "Bearer shelf-token":
            return 401, {}
        if self.server.hiccups:
            return self.server.hiccups.pop(), {}
        if self.path.startswith("/summary"):
            return 200, self.server.summary
        if self.path == "/branches":
            return 200, [things["/branches/8471"]]
        parent, kind = self.path.rsplit("/", 1)
        if self.command == "POST" and (parent in things or kind == "shelves"):
            number = next(self.server.ids.setdefault(kind, itertools.count(1)))
            things[f"{self.path}/{number}"] = {"id": number, "name": json.loads(body)["name"]}
            return 201, things[f"{self.path}/{number}"]
        if self.path not in things:
            return 404, {}
        if self.command == "DELETE":
            del things[self.path]
            return 204, None
        return (500, {}) if "books" in self.path else (200, things[self.path])

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.log.append((self.command, self.path, self.headers["Authorization"], body))
        status, answer = self.route(body)
        text = b"" if answer is None else json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_POST = do_DELETE = do_GET


@pytest.fixture
def api(tmp_path):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.things, server.ids, server.log = {"/branches/8471": {"id": 8471}}, {}, []
        server.hiccups = []
        server.url = "http://127.0.0.1:%d" % server.server_port
        (tmp_path / "api.json").write_text(json.dumps(DOCUMENT))
        server.args = ["--spec", tmp_path / "api.json", "--url", server.url]
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_each_operation_gets_its_own_status_and_nothing_else_is_touched(api):
    result = hpt.run("stateless", *api.args, *AUTH, "--examples", 4)
    assert sorted(finding["signature"] for finding in result.findings) == [
        "declaration POST /shelves 2xx /status",
        "server_error GET /shelves/{shelf}/books/{book} 5xx"]
    assert list(hpt.named(result, "unreached").items()) == [("GET /missing", "it answered 404: {}")]
    skipped = hpt.named(result, "skipped")
    assert set(skipped) == {"DELETE /branches/{id}", "POST /reindex", "GET /broken"}
    assert "#/paths/~1broken/get" in skipped["GET /broken"]
    assert "--disposable" in skipped["POST /reindex"]
    assert "GET /branches/{id}" in hpt.named(result, "passed")
    assert list(api.things) == ["/branches/8471"]
    assert {entry[2:] for entry in api.log if entry[1] == "/signup"} == {(None, b"{}")}


def test_a_5xx_that_outlasts_its_retry_and_never_comes_back_is_a_warning(api, tmp_path):
    (tmp_path / "plain.yaml").write_text("learn: false")
    for settings, words in (["--config", tmp_path / "plain.yaml"], "then worked 20 times"), (
            [], "while learning, GET /branches answered 502"):
        api.hiccups = [500, 502]
        result = hpt.run("stateless", *api.args, *AUTH, "--include", "GET /branches$", *settings)
        assert result.status == 0 and words in result.stdout


def test_disposable_allows_the_other_writes(api):
    hpt.run("stateless", *api.args, *AUTH, "--include", "reindex", "--disposable")
    assert api.log[0][:2] == ("POST", "/reindex")


def test_curl_lines_follow_the_ids_that_the_server_chooses_and_the_trace_needs_no_document(api):
    result = hpt.run("stateless", *api.args, *AUTH, "--include", "GET .*books", "--examples", 1)
    replayed = hpt.run("replay", *result.traces, "--url", api.url, *AUTH)
    assert replayed.findings[0]["signature"] == result.findings[0]["signature"]
    assert list(api.things) == ["/branches/8471"]
    next(api.ids["books"])
    output = hpt.paste(result.stdout, {"HIPPOTHESIS_HEADER_AUTHORIZATION": "shelf-token"})
    assert re.match(r"HTTP/1.1 500", output)


@pytest.mark.parametrize("command", ["stateless", "hello"])
def test_a_target_that_refuses_or_is_down_exits_3(api, command):
    assert hpt.run(command, *api.args, "--include", "GET /branches$").status == 3
    assert hpt.run(command, *api.args, *AUTH, "--include", "GET /branches$").status == 0
    assert hpt.run(command, *api.args[:2], "--url", hpt.CLOSED_URL).status == 3
    assert hpt.run(command, *api.args[:2]).status == 2


def with_billed_shelves(api):
    document = json.loads(json.dumps(DOCUMENT))
    document["paths"]["/shelves"]["post"].update(
        {"x-hpt-expensive": True, **operation(201, THING, NAMED)})
    api.args[1].write_text(json.dumps(document))
    return [*api.args, *AUTH, "--include", "^(POST /shelves|(GET|DELETE) /shelves/{shelf})$"]


def test_billed_creates_and_fixtures_stay_within_the_budget(api):
    result = hpt.run("stateless", *with_billed_shelves(api), "--max-creates", 2)
    assert [line[:2] for line in api.log].count(("POST", "/shelves")) == 2
    assert list(hpt.named(result, "skipped").values()) == [
        "it needs a billed resource, and --max-creates is used up"]
    assert result.report["creations"] == 2 and "at most 2 billed instances" in result.stdout
    assert ", 2 billed creations, " in result.stdout


@pytest.mark.parametrize("command", ["stateless", "audit"])
def test_a_dry_run_ends_before_learning(api, command):
    result = hpt.run(command, *api.args, *AUTH, "--dry-run")
    assert (result.status, api.log) == (0, []) and "nothing that is billed" in result.stdout


@pytest.mark.parametrize("parameter, summary, status", [
    ("fields", {}, 0), ("fields", {"name": 1}, 1), ("locale", {}, 1)])
def test_a_required_field_may_be_absent_only_where_fields_were_selected(
        api, tmp_path, parameter, summary, status):
    api.summary = summary
    query = {"name": parameter, "in": "query", "required": True, "schema": {"enum": ["id"]}}
    (tmp_path / "api.json").write_text(json.dumps({"openapi": "3.1.0", "paths": {
        "/summary": {"get": {**operation(200, NAMED), "parameters": [query]}}}}))
    assert hpt.run("stateless", *api.args, *AUTH).status == status
