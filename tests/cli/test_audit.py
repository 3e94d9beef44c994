"""The audit against the sandbox's planted bugs, the three frameworks, and documents alone."""
import csv
import io
import json
import re

import pytest

import hpt

# The bug, and the operation, parameter and reason of the row that it must give.
PLANTED = [line.split() for line in """
path-parameter-undeclared           get_fork                 fork_id       path-parameter-undeclared
path-parameter-misnamed             get_query_config         config_id     path-parameter-misnamed
path-parameter-declared-in-query    delete_profile           profile_id    path-parameter-misplaced
parameter-location-misspelled       list_query_configs       cursor        unknown-location
parameter-declared-twice            list_onboardings         limit         duplicate-parameter
default-breaks-its-schema           list_sync_jobs           limit         bad-default
body-field-collides-with-path       create_fork              index_name    body-collides-with-path
route-mounted-but-undeclared        list_alarms              -             route-undeclared
route-declared-but-unmounted        get_pixel                -             route-unmounted
parameter-declared-but-not-accepted list_profiles            order         parameter-not-accepted
parameter-accepted-but-undeclared   get_index_analytics      days          parameter-undeclared
wrong-type-accepted                 console_search           limit         wrong-type
missing-field-accepted              recommend_for_you        userId        missing
length-not-enforced                 suggest_queries          q             too-long
pattern-not-enforced                suggest_queries          namespace     outside-pattern
enum-not-enforced                   list_jobs                status        outside-enum
bad-uuid-crashes                    get_job                  job_id        bad-format
bad-url-accepted                    reverse_image_search     q             bad-format
bad-base64-crashes                  browse_collection_by_get body          bad-format
route-needs-no-credential           export_pixel             -             no-credential
validation-comes-before-auth        update_index_settings    -             validated-before-auth
body-redirects-the-request          update_index_settings    index_name    redirects
query-beats-body                    set_write_enabled        enabled       query-beats-body
refusal-asks-for-undeclared-field   save_profile             search_config undeclared-but-required

example-breaks-its-schema           get_index_analytics      days          bad-example
negative-number-accepted            get_index_analytics      days          negative
limit-has-no-maximum                list_onboardings         limit         limit-unbounded
error-names-no-parameter            list_onboardings         limit         error-unnamed
maximum-not-enforced                list_sync_jobs           limit         above-maximum
error-has-another-shape             list_sync_jobs           -             error-shape
bad-ipv4-accepted                   list_alarms              client_ip     bad-format
bad-netblock-accepted               list_alarms              network       bad-format
bad-mac-accepted                    list_alarms              device        bad-format
any-token-accepted                  get_pixel                -             wrong-credential
declared-field-is-never-read        list_query_configs       page_size     never-read

parameter-type-misspelled           get_index_analytics      days          unknown-type
""".strip().splitlines()]

# Bugs of one group do not hide each other, so a group takes one run.
GROUPS = [[]]
for planted in PLANTED:
    if planted:
        GROUPS[-1].append(planted)
    else:
        GROUPS.append([])


def rows(result):
    text = (result.out / "signatures.csv").read_bytes().decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def options(name, values):
    return [word for value in values for word in (name, value)]


@pytest.fixture(scope="module")
def labels():
    lines = hpt.run("list", "operations", "--sandbox").stdout.splitlines()
    return {line.split()[0]: " ".join(line.split()[-2:]) for line in lines}


def test_every_planted_audit_bug_has_a_row_here():
    listed = [line.split() for line in hpt.run("list", "bugs").stdout.splitlines()]
    names = {each[0] for each in PLANTED if each}
    assert {each[0] for each in listed if each[1] == "audit"} == names


@pytest.mark.parametrize("group", GROUPS, ids=lambda group: group[0][0])
def test_a_planted_bug_gives_its_signature_and_a_trace_that_replays(group, labels):
    bugs = options("--bug", (each[0] for each in group))
    found = hpt.run("audit", "--sandbox", *bugs, "--workers", 3,
                    *options("--include", (f"^{each[1]}$" for each in group)))
    assert found.status == 1 and not found.report["leaks"]
    seen = {(row["operation"], row["parameter"] or "-", row["reason"]) for row in rows(found)}
    assert not [bug for bug, name, *rest in group if (labels[name], *rest) not in seen]

    live = {each["signature"] for each in found.findings if each["check"] != "declaration"}
    assert all(each["steps"] == (each["signature"] in live) for each in found.findings)
    if live:
        again = hpt.run("replay", "--sandbox", *bugs, found.out)
        assert {each["signature"] for each in again.findings} == live
        assert hpt.run("replay", "--sandbox", found.out).status == 0


def test_the_clean_sandbox_has_no_finding_and_keeps_nothing():
    with hpt.sandbox() as env:
        result = hpt.run("audit", "--workers", 4, env=env)
        base = env["HIPPOTHESIS_STATUS_URL"].removesuffix("/api/status")
        assert hpt.request("GET", base + "/_sandbox/leftovers").json == []
    assert result.status == 0 and rows(result) == []
    assert not [each for each in result.report["operations"] if each["status"] == "unreached"]
    assert sum(each["constraints"][0] for each in result.report["declarations"]) > 800


def test_failing_writes_give_no_finding_and_no_leak():
    result = hpt.run("audit", "--sandbox", "--weather", "fail-before=0.1", "--weather",
                     "fail-after=0.1", "--include", "^create_(query_config|collection)$")
    assert result.status == 0 and result.report["warnings"] and not result.report["leaks"]


def test_a_service_that_accepts_anything_is_left_as_it_was():
    with hpt.sandbox("--validation", "off") as env:
        base = env["HIPPOTHESIS_STATUS_URL"].removesuffix("/api/status") + "/_sandbox/"
        before = hpt.request("GET", base + "tenant").text
        result = hpt.run("audit", "--include", "^(create_(api_key|collection)|delete_documents)$",
                         env=env)
        assert hpt.request("GET", base + "leftovers").json == []
        assert hpt.request("GET", base + "tenant").text == before
    assert {"too-long", "wrong-type"} <= {each["reason"] for each in result.findings}


@pytest.mark.parametrize("name", ["fastapi_app", "django_app"])
def test_a_correct_framework_app_gives_only_warnings(name, request):
    app = request.getfixturevalue(name)
    result = hpt.run("audit", "--spec", app.spec, "--url", app.url, *app.header_args,
                     "--include", "/variants$|/notes/$|signin")
    assert result.status == 0 and not result.report["leaks"]
    assert "coerced" in {row["reason"] for row in rows(result)}
    assert {401, 403} & {each["status"] for each in app.log()}


def test_the_hono_app_enforces_the_catalog(hono_app):
    result = hpt.run("audit", "--service", "search_proxy", env=hono_app.env)
    assert result.status == 0 and result.report["declarations"][0]["constraints"][0] > 20


def test_without_a_target_the_catalog_passes_and_nothing_is_sent():
    result = hpt.run("audit", "--verbose",
                     env={f"HIPPOTHESIS_{service}_URL": None for service in hpt.SERVICES})
    assert (result.status, result.stderr, result.report["requests"]) == (0, "", 0)
    assert rows(result) == [] and re.search(r"admin_lambda +38 +- +(\d+)/\1 100%", result.stdout)


@pytest.fixture
def spec(tmp_path):
    parameter = {"name": "=é,\"x\"\u00a0", "in": "query",
                 "schema": {"type": "integer", "default": "s3cret"}}
    paths = {"/a/{id}": {"get": {"parameters": [parameter]}}}
    (tmp_path / "api.json").write_text(json.dumps({"openapi": "3.0.3", "paths": paths}))
    return tmp_path / "api.json"


def test_a_declaration_is_a_finding_without_steps_and_its_row_has_no_value(spec):
    result = hpt.run("audit", "--spec", spec)
    assert result.status == 1 and result.report["requests"] == 0
    assert [(each["check"], each["steps"], each["trace"]) for each in result.findings] == \
        [("declaration", 0, None)] * 2
    row = rows(result)[1]
    assert row["parameter"].startswith("'=é,\"x\"") and "s3cret" not in str(row)
    assert [row[key] for key in ("reason", "count", "declared_type", "value_type")] == \
        ["bad-default", "1", "integer", "string"]
    assert hpt.run("audit", "--spec", spec, "--warn-only").status == 0


def test_signatures_are_a_baseline_also_as_a_spreadsheet_saves_them(spec, tmp_path):
    first = hpt.run("audit", "--spec", spec)
    muted = hpt.run("audit", "--spec", spec, "--baseline", first.out / "signatures.csv")
    assert muted.status == 0 and {row["status"] for row in rows(muted)} == {"muted"}

    with open(tmp_path / "known.csv", "w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=";").writerows(
            [["Known faults", ""], [], ["Owner", "Signature"],
             ["", rows(first)[1]["signature"].replace("é", "e\u0301")],
             ["", "declaration GET /old route-unmounted"]])
    partly = hpt.run("audit", "--spec", spec, "--baseline", tmp_path / "known.csv")
    assert [each["reason"] for each in partly.findings] == ["path-parameter-undeclared"]
    assert partly.report["baseline"]["gone"] == ["declaration GET /old route-unmounted"]
    assert "GET /old" in partly.stdout


def test_a_baseline_without_signatures_is_refused(spec, tmp_path):
    (tmp_path / "known.csv").write_text("operation,reason\nGET /a,missing\n")
    result = hpt.run("audit", "--spec", spec, "--baseline", tmp_path / "known.csv")
    assert result.status == 2 and "known.csv" in result.stderr and "signature" in result.stderr


def test_a_muted_fault_of_an_answer_hides_no_other(hono_app, tmp_path):
    def stateless(required, *more):
        answer = {"content": {"application/json": {"schema": {"required": required}}}}
        paths = {"/api/v1/account": {"get": {"responses": {"200": answer}}}}
        (tmp_path / "api.json").write_text(json.dumps({"openapi": "3.1.0", "paths": paths}))
        return hpt.run("stateless", "--spec", tmp_path / "api.json", "--url", hono_app.url,
                       *hono_app.header_args, "--examples", 1, *more)

    known = stateless(["a", "b"])
    assert [row["parameter"] for row in rows(known)] == ["/body/a", "/body/b"]
    later = stateless(["a", "b", "c"], "--baseline", known.out / "signatures.csv")
    assert [each["path"] for each in later.findings] == ["/body/c"]
    assert later.report["baseline"]["gone"] == []


@pytest.mark.parametrize("command", [
    ("stateless", "--bug", "stats-count-is-text", "--include", "stats"),
    ("campaign", "--bug", "duplicate-key-name-accepted", "--machine", "api-keys", "--examples", 8),
    ("audit", "--bug", "enum-not-enforced", "--include", "^list_jobs$"),
], ids=lambda command: command[0])
def test_a_baseline_mutes_in_every_mode(command):
    found = hpt.run(*command, "--sandbox", "--warn-only")
    assert found.status == 0 and found.findings
    baseline = ("--sandbox", "--baseline", found.out / "signatures.csv")
    replay = ("replay", *command[1:3], found.out)
    for result in hpt.run(*command, *baseline), hpt.run(*replay, *baseline):
        assert (result.status, result.findings, result.report["baseline"]["gone"]) == (0, [], [])
        assert not list(result.out.glob("*/*.json"))


def test_a_name_in_both_path_and_body_is_only_a_warning(tmp_path):
    text = {"type": "string"}
    name = {"name": "name", "in": "path", "required": True, "schema": text}
    body = {"content": {"application/json": {"schema": {"properties": {"name": text}}}}}
    paths = {"/users/{name}": {"patch": {"parameters": [name], "requestBody": body}}}
    (tmp_path / "api.json").write_text(json.dumps({"openapi": "3.0.3", "paths": paths}))
    result = hpt.run("audit", "--spec", tmp_path / "api.json")
    assert result.status == 0 and not result.findings
    assert [row["reason"] for row in rows(result)] == ["body-collides-with-path"]
