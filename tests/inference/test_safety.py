"""What `campaign --spec` must not send to a target that is not disposable."""
import http.server
import json
import threading

import pytest

import bad_server
import hpt

# Too short for the run's namespace, so the code of a new team may be that of an existing one.
TEAM = {"type": "object", "required": ["code"],
        "properties": {"code": {"type": "string", "pattern": "^[a-z]{2}$"}}}
ORG = {"type": "object", "properties": {"id": {"type": "integer", "readOnly": True}}}


def operation(status, schema=None, takes=False):
    content = {"content": {"application/json": {"schema": {"$ref": f"#/{schema}"}}}}
    return {"responses": {status: content if schema else {}},
            **({"requestBody": {"required": True, **content}} if takes else {})}


PATHS = {
    "/orgs": {"post": operation("201", "Org", takes=True)},
    "/orgs/{org}": {"get": operation("200", "Org"), "delete": operation("204")},
}
TEAMS = {
    "/orgs/{org}/teams": {"post": operation("201", "Team", takes=True)},
    "/teams/{code}": {"get": operation("200", "Team"), "delete": operation("204"),
                      "put": operation("200", "Team", takes=True)},
}


class Handler(http.server.BaseHTTPRequestHandler):
    """Keeps orgs, has somebody's team at every code, and accepts all else."""
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *args):
        pass

    def route(self):
        orgs = self.server.orgs
        kind, _, rest = self.path[1:].partition("/")
        if kind == "teams":
            return 200, {"code": rest}
        if not rest:
            orgs.append(True)
            return 201, {"id": len(orgs)}
        number, _, below = rest.partition("/")
        if not orgs[int(number) - 1]:
            return 404, {}
        orgs[int(number) - 1] = self.command != "DELETE"
        return 200, {} if below else {"id": int(number)}

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.log.append(f"{self.command} {self.path}")
        status, answer = self.route()
        text = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_POST = do_PUT = do_DELETE = do_GET


@pytest.fixture
def requests_of(tmp_path):
    """Runs a campaign on the orgs and these further paths, and returns what the server got."""
    def run(paths, *args, resources=None, env=None):
        server.log = []
        (tmp_path / "api.json").write_text(json.dumps(
            {"openapi": "3.1.0", "Org": ORG, "Team": TEAM, "paths": {**PATHS, **paths}}))
        (tmp_path / "settings.yaml").write_text(json.dumps({"resources": resources or {}}))
        hpt.run("campaign", "--spec", tmp_path / "api.json", "--config", tmp_path / "settings.yaml",
                "--url", "http://127.0.0.1:%d" % server.server_port, "--examples", 2,
                "--workers", 1, *args, env=env)
        assert "POST /orgs" in server.log
        return server.log

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.orgs = []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield run
        server.shutdown()


def test_an_id_is_looked_up_first_where_the_parent_is_no_part_of_the_path(requests_of):
    assert {line.split()[0] for line in requests_of(TEAMS) if "teams" in line} == {"GET"}


@pytest.mark.parametrize("has_effects", [True, False])
def test_a_label_that_is_false_does_not_count(tmp_path, has_effects):
    spec = tmp_path / "spec.json"
    spec.write_text(json.dumps({"openapi": "3.0.0", "paths": {
        "/fine": {"get": {**operation("200"), "x-hpt-outside-effects": has_effects}}}}))
    with bad_server.start() as server:
        hpt.run("stateless", "--spec", spec, "--url", server.url)
    assert bool(server.paths) != has_effects


def test_an_id_is_not_looked_up_with_a_write(requests_of):
    log = requests_of(TEAMS, resources={"team": {"read": "PUT /teams/{code}", "replace": False}})
    assert [line for line in log if "teams" in line] == []


@pytest.mark.parametrize("action, labels", [("reset-password", {}),
                                            ("notify", {"x-hpt-auth-sensitive": True}),
                                            ("notify", {"x-hpt-outside-effects": True})])
def test_outside_effects_need_permission_and_auth_routes_get_none(requests_of, action, labels):
    paths = {"/orgs/{org}/" + action: {"post": {**operation("200"), **labels}}}
    assert not any(action in line for line in requests_of(paths))
    sent = any(action in line for line in requests_of(paths, "--disposable"))
    assert sent == ("x-hpt-outside-effects" in labels)


def test_what_is_labelled_expensive_needs_permission_outside_local(requests_of):
    paths = {"/orgs/{org}/upgrade": {"post": {**operation("200"), "x-hpt-expensive": True}}}
    env = {"HIPPOTHESIS_ENV": "staging"}
    assert not any("upgrade" in line for line in requests_of(paths, env=env))
    assert any("upgrade" in line for line in requests_of(paths, "--allow-expensive", env=env))
