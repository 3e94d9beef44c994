"""What a document asks for reaches the server, and what we leave out reaches the report."""
import contextlib
import http.server
import json
import threading
from xml.etree import ElementTree

import hpt

OK = {"responses": {"200": {"description": ""}}}
TITLED = {"type": "object", "required": ["title"], "properties": {"title": {"type": "string"}}}


class Handler(http.server.BaseHTTPRequestHandler):
    """Records every request, and answers 500 to those that `server.fails` names."""

    def log_message(self, *args):
        pass

    def record(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((self.command, self.path, body))
        self.send_response(500 if self.command in self.server.fails else 200)
        self.send_header("Content-Length", "0")
        self.end_headers()

    do_GET = do_POST = do_QUERY = do_PURGE = record


@contextlib.contextmanager
def recording(*fails):
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = "http://127.0.0.1:%d/base" % server.server_address[1]
        server.seen, server.fails = [], fails
        thread = threading.Thread(target=server.serve_forever, args=(0.02,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


def spec(folder, paths, **more):
    (folder / "api.json").write_text(json.dumps({"openapi": "3.2.0", "paths": paths, **more}))
    return folder / "api.json"


def taking(media_type, schema):
    return {**OK, "requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


def test_query_is_a_read_and_any_other_new_method_is_a_write(tmp_path):
    path = spec(tmp_path, {"/songs": {"query": taking("application/json", TITLED),
                                      "additionalOperations": {"PURGE": OK}}})
    with recording() as server:
        result = hpt.run("stateless", "--spec", path, "--url", server.url, "--examples", 3)
        assert list(hpt.named(result, "passed")) == ["QUERY /songs"]
        assert list(hpt.named(result, "skipped")) == ["PURGE /songs"]
        assert all(method == "QUERY" and "title" in json.loads(body)
                   for method, _, body in server.seen)
        hpt.run("stateless", "--spec", path, "--url", server.url, "--examples", 3, "--disposable")
        assert ("PURGE", "/base/songs", b"") in server.seen


def test_a_trace_sends_the_same_xml_without_the_document(tmp_path):
    path = spec(tmp_path, {"/songs": {"post": taking("application/xml", {"$ref": "#/Song"})}},
                Song=TITLED)
    with recording("POST") as server:
        found = hpt.run("stateless", "--spec", path, "--url", server.url, "--disposable")
        server.seen.clear()
        path.unlink()
        assert hpt.run("replay", found.traces[0], "--url", server.url, "--disposable").status == 1
        root = ElementTree.fromstring(server.seen[0][2])
        assert (root.tag, [child.tag for child in root]) == ("Song", ["title"])


def test_neither_a_document_nor_a_trace_leads_above_the_base_url(tmp_path):
    path = spec(tmp_path, {"/songs": {"get": OK}, "/%2e%2e/admin": {"get": OK}})
    with recording("GET") as server:
        found = hpt.run("stateless", "--spec", path, "--url", server.url)
        assert "above the base URL" in hpt.named(found, "skipped")["GET /%2e%2e/admin"]
        trace = tmp_path / "trace.json"
        trace.write_text(found.traces[0].read_text().replace("/songs", "/../songs"))
        replayed = hpt.run("replay", trace, "--url", server.url)
        assert "above the base URL" in replayed.stdout + replayed.stderr
        assert {target for _, target, _ in server.seen} == {"/base/songs"}


def test_a_rebinding_that_climbs_is_skipped(tmp_path):
    (tmp_path / "hippothesis.yaml").write_text("operations: {list_indexes: {path: /a/../../b}}")
    result = hpt.run("stateless", "--sandbox", "--include", "^list_indexes$", cwd=tmp_path)
    assert "above the base URL" in hpt.named(result, "skipped")["GET /a/../../b"]


def test_what_is_not_sent_or_checked_is_in_the_warnings(tmp_path):
    due = {"name": "due", "in": "query", "schema": {"format": "date", "before": "2030"}}
    path = spec(tmp_path, {"/songs": {"get": {**OK, "parameters": [due]}}}, webhooks={"sold": {}})
    (tmp_path / "values.csv").write_text("due\n25/12/2024\n")
    with recording() as server:
        result = hpt.run("stateless", "--spec", path, "--url", server.url, "--examples", 3,
                         "--values", tmp_path / "values.csv")
    warnings = "\n".join(each["message"] for each in result.report["warnings"])
    assert "webhooks that are not exercised: sold" in warnings
    assert "keywords that are not checked: before" in warnings
    assert 'accepts any cell of the column "due"' in warnings
