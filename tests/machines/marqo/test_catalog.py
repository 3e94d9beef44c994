"""`stateless`, `hello` and `list operations` on the sandbox."""
import http.server
import json
import re
import threading

import pytest
import yaml

import bad_server
import hpt

DIALECT = hpt.SOURCE / "examples/second-dialect.yaml"
TRACES = {path.stem: json.loads(path.read_bytes())
          for path in (hpt.SOURCE / "traces").glob("*.json")}
BUGS = sorted(name for name, trace in TRACES.items() if trace["machine"].startswith("stateless "))


def stateless(*args, **options):
    return hpt.run("stateless", *args, **options)


def page(env, name):
    return hpt.request("GET", env["HIPPOTHESIS_STATUS_URL"] + "/_sandbox/" + name)


def test_every_operation_of_the_catalog_passes():
    result = stateless("--sandbox")
    operations = result.report["operations"]
    assert result.status == 0 and result.report["warnings"] == result.report["leaks"] == []
    assert len(operations) == len(hpt.run("list", "operations").stdout.splitlines()) >= 75
    assert {operation["status"] for operation in operations} == {"passed"}
    examples = {operation["operation"]: operation["examples"] for operation in operations}
    assert examples["POST /api/v1/indexes/{index_name}/search"] == 10
    assert examples["POST /api/v1/forks/{fork_id}/cutover"] == 10
    assert examples["POST /api/v1/forks/{fork_id}/cleanup"] == 1


def test_every_planted_stateless_bug_has_a_trace():
    rows = [line.split() for line in hpt.run("list", "bugs").stdout.splitlines()]
    assert sorted(row[0] for row in rows if row[1] == "stateless") == BUGS and len(BUGS) >= 8


@pytest.mark.parametrize("bug", BUGS)
def test_the_default_profile_finds_a_planted_bug(bug):
    """An exerciser's examples do not depend on which others run, so one is enough."""
    operation = TRACES[bug]["steps"][0]["rule"]
    result = stateless("--sandbox", "--bug", bug, "--include", f"^{operation}$")
    assert result.status == 1 and result.report["leaks"] == []
    assert TRACES[bug]["divergence"]["signature"] in [each["signature"] for each in result.findings]


@pytest.mark.parametrize("bugs, status", [(BUGS, "failed"), ([], "passed")])
def test_the_saved_traces_diverge_with_their_bugs_and_only_then(bugs, status):
    result = hpt.run("replay", "--sandbox", *(f"--bug={bug}" for bug in bugs),
                     *(hpt.SOURCE / f"traces/{bug}.json" for bug in BUGS))
    assert [trace["status"] for trace in result.report["traces"]] == [status] * len(BUGS)


def test_weather_gives_no_finding_but_a_lasting_5xx():
    result = stateless("--sandbox", "--weather", "all", "--examples", 3, "--workers", 3)
    assert {finding["check"] for finding in result.findings} <= {"server_error"}
    assert result.report["leaks"] == [] and len(hpt.named(result, "passed")) >= 90


def test_a_shared_stack_is_left_as_it_was_and_written_to_only_under_our_names():
    with hpt.sandbox("--weather", "tenant") as env:
        before = page(env, "tenant").text
        result = stateless("--examples", 2, "--verbose", env=env)
        assert page(env, "leftovers").json == [] and page(env, "tenant").text == before
    assert result.status == 0 and hpt.named(result, "unreached") == {}
    assert hpt.named(result, "skipped") == {
        "POST /api/v1/account/init": "it cannot be undone; pass --disposable",
        "POST /api/v1/webhooks/metrics": "it has effects outside the service; pass --disposable",
        "DELETE /api/v1/webhooks/metrics/{webhook_id}":
            "it has effects outside the service; pass --disposable"}
    index = env["HIPPOTHESIS_INDEX_NAME"]
    assert set(re.findall(rf"(?:POST|PUT|PATCH|DELETE) \S+/{index}/?([\w-]*)", result.stderr)) == {
        "documents", "query-configs",  # and the reads that are sent with POST:
        "", "search", "reverse-image-search", "collections", "recommendations", "agentic-search",
        "get-documents"}


def test_billed_resources_need_permission_outside_local():
    with hpt.sandbox() as env:
        result = stateless("--family", "forks", "--verbose",
                           env={**env, "HIPPOTHESIS_ENV": "staging"})
    assert len(hpt.named(result, "passed")) == 1 and " POST " not in result.stderr
    assert all("--allow-expensive" in reason for reason in hpt.named(result, "skipped").values())


def test_an_edited_trace_cannot_delete_somebody_elses_document(tmp_path):
    trace = tmp_path / "trace.json"
    trace.write_text(json.dumps({"format": 1, "machine": "stateless delete_documents", "steps": [
        {"rule": "delete_documents", "args": {"body": {"ids": ["product-01"]}}}]}))
    with hpt.sandbox() as env:
        before = page(env, "tenant").text
        replayed = hpt.run("replay", trace, env=env)
        assert replayed.status == 3 and "delete_documents was not sent" in replayed.stdout
        assert page(env, "tenant").text == before


def test_an_edited_trace_cannot_add_a_document_that_cleanup_would_not_find(tmp_path):
    trace = tmp_path / "trace.json"
    trace.write_text(json.dumps({"format": 1, "machine": "stateless add_documents", "steps": [
        {"rule": "add_documents", "args": {"body": {"documents": [{"productTitle": "a"}]}}}]}))
    with hpt.sandbox("--validation", "off") as env:
        hpt.run("replay", trace, env=env)
        assert json.loads(page(env, "leftovers").text) == []


class SearchesOnce(bad_server.Handler):
    """A search_proxy whose jobs are done at once. It refuses every search but the first."""

    def do_GET(self):
        self.rfile.read(int(self.headers["Content-Length"] or 0))
        body, status = {"jobId": "00000000-0000-4000-8000-000000000001", "status": "COMPLETED"}, 200
        if self.path.endswith("/search"):
            self.server.searches += 1
            body, status = ({"hits": []}, 200) if self.server.searches == 1 else ({}, 403)
        self.answer(json.dumps(body).encode(), status)

    do_POST = do_DELETE = do_GET


def test_a_document_is_not_called_lost_when_search_is_refused_before_the_deadline():
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), SearchesOnce) as server:
        server.searches = 0
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        result = stateless("--include", "^add_documents$", "--examples", 1, env={
            "HIPPOTHESIS_SEARCH_PROXY_URL": f"http://127.0.0.1:{server.server_port}",
            "HIPPOTHESIS_API_KEY": "a-key-for-the-stub", "HIPPOTHESIS_INDEX_NAME": "products",
            "HIPPOTHESIS_SYSTEM_ACCOUNT_ID": "abcd1234"})
        server.shutdown()
    assert result.findings == [] and len(hpt.named(result, "passed")) == 1
    assert server.searches == 2


@pytest.mark.parametrize("command", ["stateless", "hello"])
@pytest.mark.parametrize("setting, status", [(None, 0), ("true", 3)])
def test_services_that_are_down_are_skipped_unless_that_must_fail(command, setting, status):
    result = hpt.run(command, env={"HIPPOTHESIS_FAIL_ON_UNREACHABLE": setting})
    assert result.status == status and "cannot be reached" in result.stdout
    assert command == "hello" or len(hpt.named(result, "skipped")) >= 75
    assert hpt.named(result, "passed") == {}


@pytest.mark.parametrize("bug, operation, shown", [
    ("agentic-search-crashes-on-non-ascii", "agentic_search", r"^HTTP/1.1 500"),
    ("batch-omits-last-result", "batch_create_query_configs", r'"results": ?\[\]')])
def test_a_printed_curl_line_gets_the_same_failure(bug, operation, shown):
    with hpt.sandbox("--bug", bug) as env:
        result = stateless("--include", operation, env=env)
        assert re.search(shown, hpt.paste(result.stdout, env))
    assert env["HIPPOTHESIS_API_KEY"] not in result.stdout
    assert env["HIPPOTHESIS_ADMIN_TOKEN"] not in result.stdout


def test_an_operation_that_only_made_fixtures_is_not_reported_and_an_excluded_one_is_not_sent():
    result = stateless("--sandbox", "--include", "^get_(collection|query_config)$",
                       "--exclude", "delete_collection", "--examples", 1)
    assert [each["status"] for each in result.report["operations"]] == ["skipped", "passed"]
    assert "which is excluded" in result.report["operations"][0]["reason"]


@pytest.mark.parametrize("args, message", [
    (["--service", "proxy"], "the choices are search_proxy, controller, admin_lambda"),
    (["--family", "fork"], "query_configs, forks"),
    (["--include", "("], "include: "),
    (["--include", "no-such"], "none of the"),
    (["--values", "missing.csv"], "missing.csv")])
def test_a_wrong_choice_exits_2(args, message):
    result = stateless(*args)
    assert result.status == 2 and message in result.stderr


def test_values_are_mixed_in_and_idle_columns_named(tmp_path):
    (tmp_path / "values.csv").write_text("Q;Shoe size\r\nwellingtons;42\r\n")
    (tmp_path / "hippothesis.yaml").write_text("values: values.csv\ninclude: [^agentic_search$]\n")
    result = stateless("--sandbox", "--verbose", cwd=tmp_path)
    assert "q=wellingtons" in result.stderr and len(result.report["operations"]) == 1
    assert ['"shoesize"' in each["message"] for each in result.report["warnings"]] == [True]


def test_operations_are_listed_name_first():
    lines = hpt.run("list", "operations", "--service", "controller", "--family", "api_keys").stdout
    assert [line.split()[0] for line in lines.splitlines()] == [
        "list_api_keys", "create_api_key", "delete_api_key"]


def test_hello_says_which_operations_it_rebinds_and_which_are_missing():
    moved = yaml.safe_load(DIALECT.read_text())["operations"]
    with hpt.sandbox("--dialect", "second") as env:
        before = page(env, "tenant").text
        result = hpt.run("hello", env=env)
        assert page(env, "leftovers").json == [] and page(env, "tenant").text == before
    # search_proxy has no document to take a route from.
    missing = {"delete_collection", "list_webhooks", "delete_webhook"}
    assert set(re.findall(r"missing +(\w+)", result.stdout)) == missing
    assert set(result.report["rebindings"]) == missing
    assert dict(re.findall(r"rebound +(\w+) .* (/\S+)", result.stdout)) == {
        name: rebinding["path"] for name, rebinding in moved.items() if name not in missing}


def test_hello_prints_an_unclear_match_as_settings_and_does_not_use_it(tmp_path):
    routes = tmp_path / "routes.csv"
    routes.write_text("method,path\nDELETE,/api/v1/collection-records/{id}\n")
    settings = tmp_path / "hippothesis.yaml"
    settings.write_text("services: {search_proxy: {routes: routes.csv}}\n")
    with hpt.sandbox("--dialect", "second") as env:
        args = "hello", "--include", "^delete_collection$"
        result = hpt.run(*args, env=env, cwd=tmp_path)
        printed = result.stdout[result.stdout.index("# The nearest"):]
        settings.write_text(settings.read_text() + printed)
        again = hpt.run(*args, env=env, cwd=tmp_path)
    assert result.report["rebindings"] == {
        "delete_collection": {"method": "DELETE", "path": "/api/v1/collection-records/{id}"}}
    assert "rebound" not in result.stdout and again.report["rebindings"] == {}


def test_hello_says_which_credential_is_refused():
    with hpt.sandbox() as env:
        result = hpt.run("hello", env={**env, "HIPPOTHESIS_ADMIN_TOKEN": "wrong-token",
                                       "HIPPOTHESIS_FAIL_ON_UNREACHABLE": "1"})
    refused = [check for check in result.report["checks"] if check["status"] == "refused"]
    assert result.status == 3 and [check["service"] for check in refused] == ["admin_lambda"]


def test_the_second_dialect_passes_with_its_settings_alone():
    target = ["--sandbox", "--dialect", "second", "--config", DIALECT]
    assert hpt.run("hello", *target).report["rebindings"] == {}
    operations = stateless(*target, "--examples", 3).report["operations"]
    assert {operation["status"] for operation in operations} == {"passed"}
