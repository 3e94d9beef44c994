"""A pass means that something was tested. The summary says how much, and why not the rest."""
import contextlib
import http.server
import json
import threading
import time
import xml.etree.ElementTree as xml

import pytest

import bad_server
import hpt
import reports
from reports import finding, operation, report

NAME = {"name": {"type": "string"}}
NEW_NOTE = {"type": "object", "required": ["name"], "properties": NAME}
NOTE = {"type": "object", "properties": {"id": {"type": "integer", "readOnly": True}, **NAME}}
BOUNDED = [{"name": "days", "in": "query", "schema": {"type": "integer", "maximum": 9}}]


def declare(status=200, returns=None, takes=None, **more):
    def content(schema):
        return {"content": {"application/json": {"schema": schema}}} if schema else {}
    return {"responses": {str(status): {"description": "", **content(returns)}}, **more,
            **({"requestBody": {"required": True, **content(takes)}} if takes else {})}


def notes(new=NEW_NOTE):
    return {"/notes": {"post": declare(201, NOTE, new),
                       "get": declare(200, {"type": "array", "items": NOTE})},
            "/notes/{id}": {"get": declare(200, NOTE), "delete": declare(204), "parameters": [
                {"name": "id", "in": "path", "required": True, "schema": {"type": "integer"}}]}}


class Handler(bad_server.Handler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, body, *location = self.server.respond(self.command, self.path)
        self.answer(json.dumps(body).encode(), status, **dict(zip(["Location"], location)))

    do_DELETE = do_GET


@pytest.fixture
def api(tmp_path):
    """Starts a server that asks `respond(method, path)`, and returns the options that name it."""
    with contextlib.ExitStack() as stack:
        def start(respond, paths=None, **document):
            server = stack.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler))
            server.respond = respond
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            spec = tmp_path / f"{server.server_port}.json"
            spec.write_text(json.dumps({"openapi": "3.1.0", "paths": paths or notes(), **document}))
            return ["--spec", spec, "--url", f"http://127.0.0.1:{server.server_port}"]
        yield start


def refuses_writes(status, words):
    return lambda method, path: (200, []) if method == "GET" else (status, {"error": words})


def junit(result):
    totals = xml.parse(result.out / "junit.xml").getroot().attrib
    return int(totals["failures"]), int(totals["errors"])


def assert_untested(result):
    assert (result.status, result.report["verdict"], junit(result)) == (3, "untested", (0, 1))
    assert result.stdout.splitlines()[-1].startswith("nothing was tested: 0 findings, 0 of ")


@pytest.mark.parametrize("command", ["stateless", "campaign", "audit"])
@pytest.mark.parametrize("respond", [lambda method, path: (404, {}),
                                     lambda method, path: (308, {}, "/v2" + path)])
def test_a_run_that_reaches_no_operation_is_no_pass(api, command, respond):
    result = hpt.run(command, *api(respond), "--examples", 2)
    assert_untested(result)
    assert result.report["leaks"] == []


@pytest.mark.parametrize("command", ["stateless", "audit"])
def test_a_run_that_skips_every_operation_is_no_pass(api, command):
    result = hpt.run(command, *api(None, {"/reindex": {"post": declare(202)}}))
    assert_untested(result)
    assert "pass --disposable" in result.stdout


def test_an_audit_without_a_target_needs_no_operation_reached(api):
    result = hpt.run("audit", *api(None)[:2])
    assert (result.status, result.report["verdict"]) == (0, "passed")


def test_a_campaign_without_a_create_is_no_pass_and_quotes_the_server(api):
    result = hpt.run("campaign", *api(refuses_writes(400, "X-Tenant is missing")), "--examples", 3)
    assert_untested(result)
    assert "no create succeeded" in result.stderr
    assert 'it answered 400: {"error": "X-Tenant is missing"}' in result.stdout
    assert "resources.note.fixed" in result.stdout
    assert "nothing that it acts on was created" in result.stdout


def test_a_campaign_whose_create_cannot_be_drawn_is_no_pass(api):
    impossible = {**NEW_NOTE, "properties": {"name": {"type": "string", "minLength": 5,
                                                      "maxLength": 1}}}
    result = hpt.run("campaign", *api(refuses_writes(400, ""), notes(impossible)), "--examples", 2)
    assert_untested(result)
    assert "no valid arguments could be generated for it" in result.stdout


def test_a_refusal_is_quoted_without_secrets_even_where_it_is_cut(api):
    secret = "sk-" + "0123456789" * 30
    result = hpt.run("stateless", *api(refuses_writes(403, f"\x1b[2J {secret} may not")),
                     "-H", f"X-Key: {secret}", "--examples", 1)
    assert "may not" in result.stdout and "fix: give a credential" in result.stdout
    assert "\x1b" not in result.stdout
    assert secret[:20] not in result.stdout + json.dumps(result.report)


def test_a_refused_fixture_is_quoted_with_the_setting_that_mends_it(api):
    result = hpt.run("stateless", *api(refuses_writes(422, "no such shelf")), "--examples", 1)
    read, = (each for each in result.report["operations"] if each["operation"] == "GET /notes/{id}")
    assert read["reason"].endswith('POST /notes answered 422: {"error": "no such shelf"}')
    assert "resources.note.fixed" in read["fix"] and result.stdout.count("fix:") == 1
    assert result.status == 0
    assert "passed: 0 findings, 1 of 4 operations reached, " in result.stdout.splitlines()[-1]


@pytest.mark.parametrize("document", [
    {"servers": [{"url": "/api/v2/"}]},
    {"servers": [{"url": "https://a.invalid/api/{v}", "variables": {"v": {"default": "v2"}}}]},
    {"basePath": "/api/v2"},
])
def test_a_base_path_that_the_url_lacks_is_named(api, document):
    result = hpt.run("stateless", *api(lambda method, path: (404, {"no": path}), **document),
                     "--examples", 1)
    assert result.stdout.count("base path is /api/v2, which --url lacks") == 1


def test_a_base_path_is_not_blamed_when_most_operations_work_without_it(api):
    paths = {name: {"get": declare()} for name in ("/gone", "/a", "/b")}
    result = hpt.run("stateless", *api(lambda method, path: (404 if path == "/gone" else 200, {}),
                                       paths, servers=[{"url": "/api"}]), "--examples", 1)
    assert list(hpt.named(result, "unreached")) == ["GET /gone"] and "fix:" not in result.stdout


@pytest.mark.parametrize("command", ["stateless", "audit"])
@pytest.mark.parametrize("location, fix", [
    ("https://a.invalid/notes", "if the API is at https://a.invalid, give that as --url"),
    ("/v2/notes", "/v2, give that as --url"),
    ("/notes/", "trailing slashes"),
    ("/login?next=/notes&token=abc", "if that is a login page"),
])
def test_a_redirect_says_where_to(api, command, location, fix):
    result = hpt.run(command, *api(lambda method, path: (308, {}, location),
                                   {"/notes": {"get": declare()}}), "--examples", 1)
    assert f"a redirect to {location.split('?')[0]}\n" in result.stdout and fix in result.stdout


def slow_reports(api, pause):
    log = []

    def respond(method, path):
        log.append(path.split("?")[0])
        time.sleep(pause)
        days = path.partition("days=")[2] or "0"
        return (200, {}) if days.lstrip("-").isdigit() and int(days) <= 9 else (400, ["days"])
    return log, api(respond, {f"/{name}": {"get": declare(parameters=BOUNDED)} for name in "abc"})


@pytest.mark.parametrize("command, examples", [("stateless", 2), ("audit", 20)])
def test_every_operation_has_its_first_turn_before_any_has_its_second(api, command, examples):
    log, target = slow_reports(api, 0)
    result = hpt.run(command, *target, "--examples", examples)
    assert result.status == 0
    del log[:result.report["learning"]["requests"]]
    turns = [path for path, before in zip(log, [None, *log]) if path != before]
    assert turns == ["/a", "/b", "/c"] * 2


@pytest.mark.parametrize("command", ["stateless", "audit"])
def test_an_operation_that_the_time_limit_cut_off_says_so(api, command):
    result = hpt.run(command, *slow_reports(api, 0.05)[1], "--max-time", 0.02)
    assert hpt.named(result, "skipped")["GET /c"] == "--max-time ran out before its turn"
    assert "fix: raise --max-time" in result.stdout


def test_a_replay_passes_only_if_it_got_as_far_as_its_operation(api):
    def store(read):
        return lambda method, path: {"POST": (201, {"id": 1}), "GET": read}.get(method, (200, {}))
    found = hpt.run("stateless", *api(store((500, {}))), "--include", "^GET /notes/",
                    "--examples", 1, "--disposable")

    def replay(respond):
        result = hpt.run("replay", *api(respond)[2:], "--disposable", *found.traces)
        return result.status, result.report["verdict"]
    assert replay(store((200, {"id": 1}))) == replay(store((404, {}))) == (0, "passed")
    assert replay(refuses_writes(400, "closed")) == (3, "untested")
    assert replay(store((302, {}, "/login"))) == (3, "untested")


def shards(*args, count=2):
    parts = [hpt.run(*args, "--shard", f"{i + 1}/{count}") for i in range(count)]
    return parts, hpt.run("merge", *(part.out for part in parts))


def test_merge_judges_all_shards_together(api):
    paths = {"/gone": {"get": declare()}, "/here": {"get": declare()}}
    target = api(lambda method, path: (404 if path == "/gone" else 200, {}), paths)
    parts, merged = shards("stateless", *target, "--examples", 1, count=3)
    assert [part.status for part in parts] == [3, 0, 0]
    assert (merged.status, merged.report["verdict"], junit(merged)) == (0, "passed", (0, 0))


def test_shards_that_each_had_nothing_to_try_are_no_pass_together(api):
    parts, merged = shards("stateless", *api(None, {"/reindex": {"post": declare(202)}}))
    assert [part.status for part in parts] == [0, 0]
    assert_untested(merged)


def test_shards_of_absent_services_still_skip():
    assert shards("stateless")[1].status == 0


def test_merged_shards_keep_the_warnings_that_compare_operations(api, tmp_path):
    def respond(method, path):
        error = {"fault" if path.startswith("/c") else "error": "days"}
        return (400, error) if "days" in path else (200, {})
    target = api(respond, {f"/{name}": {"get": declare(parameters=BOUNDED)} for name in "abc"})
    whole = hpt.run("audit", *target)
    odd, = (each for each in whole.report["warnings"] if each.get("reason") == "error-shape")
    merged = shards("audit", *target, count=3)[1]
    assert odd["operation"] == "GET /c"
    assert sorted(merged.report["warnings"], key=str) == sorted(whole.report["warnings"], key=str)

    muted = shards("audit", *target, "--baseline", whole.out / "signatures.csv", count=3)[1].report
    assert odd not in muted["warnings"] and odd in muted["baseline"]["muted"]
    assert muted["baseline"]["gone"] == []


def machine(passed=True, **counts):
    rule = {"rule": "r", "ran": 1, "succeeded": int(passed),
            "status": "passed" if passed else "unreached"}
    return {"machine": str(counts), "runs": 1, "steps": 1, "rules": [rule], **counts}


@pytest.mark.parametrize("machines, succeeded, why", [
    ([machine(writes=2, creates=0)], 4, "no create succeeded"),
    ([machine(writes=0), machine()], 4, "no write succeeded"),
    ([machine(passed=False)], 4, "no rule succeeded"),
    ([machine()], 0, "no operation was reached"),
    ([machine()], 4, None),
    ([machine(writes=0, creates=0), machine(writes=1)], 4, None),
])
def test_a_campaign_is_judged_by_what_its_machines_are_there_to_do(machines, succeeded, why):
    sent = operation(succeeded=succeeded, status="passed" if succeeded else "unreached")
    result = reports.publish(report(machines=machines, operations=[sent]))
    assert (result.status, result.report.get("untested")) == (
        (3, f"nothing was tested: {why}") if why else (0, None))


GAPS = {"unreached": report(operations=[operation(), operation("GET /b", "unreached")]),
        "leaks": report(leaks=["a note"]), "questions": report(questions=[finding()])}


@pytest.mark.parametrize("word", GAPS)
def test_fail_on_fails_for_what_it_names_in_every_view(word):
    others = reports.publish(GAPS[word], "--fail-on", ",".join(set(GAPS) - {word}))
    assert (others.status, others.report["verdict"], junit(others)) == (0, "passed", (0, 0))
    named = reports.publish(GAPS[word], "--fail-on", word, "--warn-only")
    assert (named.status, named.report["verdict"], junit(named)) == (1, "failed", (1, 0))
    for view in ("summary.md", "report.html", "junit.xml"):
        assert f"--fail-on {word}" in (named.out / view).read_text()
    assert hpt.run("merge", named.out).status == 1


def test_fail_on_holds_for_a_run_too(api):
    result = hpt.run("stateless", *api(refuses_writes(400, "")), "--fail-on", "leaks,unreached",
                     "--examples", 1)
    assert (result.status, result.findings, result.report["questions"]) == (1, [], [])


@pytest.mark.parametrize("words", ["", "leak", "leaks,"])
def test_fail_on_refuses_an_unknown_word(words):
    result = hpt.run("stateless", "--fail-on", words)
    assert result.status == 2 and "the choices are unreached, leaks, questions" in result.stderr


def test_merge_joins_questions_by_signature(tmp_path):
    parts = [report(questions=[finding(name, count=1) for name in names]) for names in ("ab", "b")]
    merged = hpt.run("merge", *(reports.save(tmp_path / str(i), each)
                                for i, each in enumerate(parts)))
    assert [(each["signature"], each["count"]) for each in merged.report["questions"]] == [
        ("a", 1), ("b", 2)]


def test_a_base_path_that_is_in_the_url_and_in_the_paths_is_named(api):
    *options, url = api(lambda method, path: (404, {}), {"/v2/days": {"get": declare()}})
    result = hpt.run("stateless", *options, url + "/shop/v2", "--examples", 1)
    assert "paths begin with /v2 already; take it off --url" in result.stdout


def test_a_refusal_of_the_caller_names_the_documents_schemes(api):
    schemes = {"securitySchemes": {"key": {"type": "oauth2"}, "cert": {"type": "mutualTLS"}}}
    result = hpt.run("stateless", *api(lambda method, path: (401, {}), components=schemes,
                                       security=[{"key": []}, {"kye": []}]), "--examples", 1)
    assert "security schemes that are not defined: kye (" in result.stdout
    assert "security for key or cert (which needs --cert)" in result.stdout


@pytest.mark.parametrize("declared, status", [(["302"], 0), (["200", "302"], 3)])
def test_a_redirect_is_a_success_only_where_no_other_is_declared(api, declared, status):
    paths = {"/days": {"get": {"responses": {each: {} for each in declared}}}}
    result = hpt.run("stateless", *api(lambda method, path: (302, {}, "/login"), paths),
                     "--examples", 1)
    assert result.status == status


def test_a_campaign_says_what_it_left_out_and_takes_no_404_for_a_list(api):
    paths = {**notes(), "/days": {"get": declare(parameters=[{"name": "a", "in": "qeury"}])}}
    result = hpt.run("campaign", *api(lambda method, path: (404, {}), paths), "--examples", 1)
    assert "it belongs to no inferred resource; `stateless` tests it" in result.stdout
    assert "qeury" in result.stdout
    assert not any(rule["succeeded"] for rule in result.report["machines"][0]["rules"])


def test_a_campaign_checks_headers_and_formats(api):
    dates = {"type": "array", "items": {"properties": {"at": {"format": "date"}}}}
    options = api(lambda method, path: (200, [{"at": "today"}]) if method == "GET" else (400, {}),
                  notes() | {"/notes": notes()["/notes"] | {"get": declare(200, dates)}})
    assert "/body/*/at" in hpt.run("campaign", *options, "--examples", 1).stdout
    document = json.loads(options[1].read_text())
    document["paths"]["/notes"]["get"]["responses"]["200"]["headers"] = {"Age": {"required": True}}
    options[1].write_text(json.dumps(document))
    (found,) = hpt.run("campaign", *options, "--examples", 1).findings
    assert found["signature"] == "schema GET /notes 2xx /headers/age"


def test_an_audit_does_not_break_a_header_that_the_user_gives(api):
    tenant = [{"name": "X-Tenant", "in": "header", "required": True, "schema": {"type": "string"}}]
    options = api(lambda method, path: (200, {}), {"/days": {"get": declare(parameters=tenant)}})
    assert hpt.run("audit", *options).status == 1
    assert hpt.run("audit", *options, "-H", "x-tenant: acme").status == 0


def test_muting_one_exception_of_an_operation_leaves_another(api, tmp_path):
    def respond(method, path):
        return 500, {"error": "InternalServerError", "trace": "at\n" + (
            "KeyError" if "days" in path else "java.lang.NullPointerException")}

    def found(*muted):
        (tmp_path / "muted.csv").write_text("\n".join(["signature", *muted]))
        result = hpt.run("stateless", *options, "--baseline", tmp_path / "muted.csv", "--seed", 1)
        assert result.status == (1 if result.findings else 3)
        assert ("a finding that the baseline mutes" in result.stdout) == (not result.findings)
        return {each["signature"] for each in result.findings}

    options = api(respond, {"/sums": {"get": declare(parameters=BOUNDED)}})
    stem = "server_error GET /sums 5xx"
    assert found(stem + " [NullPointerException]") == {stem + " [KeyError]"}
    assert found(stem) == set()


def test_a_rule_with_nothing_to_act_on_does_not_blame_the_time_limit(api):
    paths = {"/shops/{shop}" + path: item for path, item in notes().items()}
    result = hpt.run("campaign", *api(lambda method, path: (404, {}), paths), "--max-time", 0.5,
                     "--examples", 100000)
    assert result.status == 3 and "--max-time ran out" not in result.stdout
    assert "nothing that it acts on was created" in result.stdout
    assert "resources.note.given" in result.stdout
