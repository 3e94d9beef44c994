"""The law `isolation`, and the other user's credentials."""
import json
import re

import pytest

import hpt
from tenants import FIRST, OTHER, Tenants

AS_FIRST = ["-H", f"Authorization: Bearer {FIRST}"]
BOTH = [*AS_FIRST, "--other-user", f"Authorization: Bearer {OTHER}"]
ROUTES = {"GET /projects", "GET /projects/N", "PATCH /projects/N", "DELETE /projects/N",
          "GET /projects/N/export", "POST /projects/N/bump", "POST /projects/bulk-delete",
          "GET /search", "GET /projects/N/tasks", "POST /projects/N/tasks", "POST /notes"}


def campaign(service, tmp_path, *args, users=BOTH, runs=6, **options):
    return service.run("campaign", tmp_path, *users, "--examples", runs, "--races", 0, *args,
                       **options)


@pytest.mark.parametrize("quirk, machine, signature", [
    ("read projects", "project", "GET /projects/{id} 2xx /shown"),
    ("cache", "project", "GET /projects/{id} 2xx /shown"),
    ("list projects", "project", "GET /projects 2xx /shown"),
    ("filter projects", "project", "GET /projects 2xx /query/id"),
    ("count projects", "project", "GET /projects 2xx /total"),
    ("export", "project", "GET /projects/{id}/export 2xx /shown"),
    ("search", "project", "GET /search 2xx /shown"),
    ("patch projects", "project", "PATCH /projects/{id} 2xx /changed"),
    ("patch and then refuse", "project", "PATCH /projects/{id} 4xx /changed"),
    ("delete projects", "project", "DELETE /projects/{id} 2xx /changed"),
    ("bulk-delete", "project", "POST /projects/bulk-delete 2xx /changed"),
    ("keys are global", "project", "POST /projects 2xx /replayed"),
    ("bump", "project", "POST /projects/{id}/bump 2xx /changed"),
    ("find tasks", "task", "GET /projects/{project}/tasks"),
    ("create tasks", "task", "POST /projects/{project}/tasks 2xx /made"),
    ("refer by create", "note", "POST /notes 2xx /body/project_id"),
    ("refer by patch", "note", "PATCH /notes/{id} 2xx /body/project_id"),
])
def test_a_route_that_lets_the_other_user_in_is_a_finding(tmp_path, quirk, machine, signature):
    with Tenants(quirk).serving() as service:
        result = campaign(service, tmp_path, "--machine", f"inferred-{machine}", "--fail-fast",
                          runs=60)
    (finding,) = result.findings
    assert (finding["check"], finding["law"]) == ("isolation", "isolation")
    assert finding["signature"].startswith(f"isolation {signature}")
    assert finding["steps"] <= 3 and not hpt.shown(result, FIRST, OTHER)
    assert repr(service.rows) == service.seeded


def test_a_trace_needs_the_other_user_and_passes_once_the_route_is_mended(tmp_path):
    with Tenants("read projects").serving() as service:
        found = campaign(service, tmp_path, "--machine", "inferred-project", "--fail-fast")
        assert '--other-user "Authorization: Bearer $HIPPOTHESIS_OTHER_HEADER_' in found.stdout
        replay = ["replay", found.traces[0], "--url", service.url]
        assert hpt.run(*replay, *BOTH).status == 1
        for users in AS_FIRST, [*AS_FIRST, "--other-user", "Authorization: Bearer wrong-4c7e11"]:
            assert hpt.run(*replay, *users).report["traces"][0]["status"] == "skipped"
        service.quirks.clear()
        assert hpt.run(*replay, *BOTH).status == 0


@pytest.mark.parametrize("quirks", [["any delete is accepted", "refuses with 401"], ["flags open"]])
def test_a_service_that_keeps_users_apart_passes_on_every_route(tmp_path, quirks):
    with Tenants(*quirks).serving() as service:
        result = campaign(service, tmp_path, runs=8)
    assert result.status == 0 and not result.report["questions"]
    assert ROUTES <= {re.sub(r"\d+", "N", f"{each.method} /{'/'.join(each.path)}")
                      for each in service.requests if OTHER in each.headers["Authorization"]}


def test_the_other_user_writes_only_to_what_the_run_made_and_leaves_nothing(tmp_path):
    with Tenants("ids count for each user").serving() as service:
        for _ in range(200):
            service.add("projects", OTHER, {"name": "theirs"})
        before = repr(service.rows)
        result = campaign(service, tmp_path)
    assert result.status == 0 and repr(service.rows) == before
    assert any(each.method == "POST" and OTHER in each.headers["Authorization"]
               for each in service.requests)


def test_a_sweep_deletes_as_the_user_who_created(tmp_path):
    with Tenants().serving() as service:
        left = service.add("notes", OTHER, {"title": "hpt-abcdefa-note"})
        entry = {"service": "api", "url": service.url, "run": "hpt-abcdefa-", "other_user": True,
                 "operation": "DELETE /notes/{id}", "params": {"id": left["id"]}, "unique": True}
        (tmp_path / "ledger").mkdir()
        (tmp_path / "ledger/1.jsonl").write_text(
            '{"format": 1}\n' + json.dumps({"open": entry}) + "\n")
        sweep = ["sweep", "--url", service.url, "--out", tmp_path]
        assert hpt.run(*sweep, *AS_FIRST).status == 1
        assert hpt.run(*sweep, *BOTH).status == 0
    assert repr(service.rows) == service.seeded


@pytest.mark.parametrize("quirk, sharing", [("all can be read", "read"),
                                            ("all is shared", "write")])
def test_what_every_route_shares_is_a_question_that_a_setting_settles(tmp_path, quirk, sharing):
    only = ["--machine", "inferred-project"]
    with Tenants(quirk).serving() as service:
        asked = campaign(service, tmp_path, *only)
        (question,) = asked.report["questions"]
        assert asked.status == 0 and question["trace"]
        assert f"shared: {sharing}" in (asked.out / "learned.yaml").read_text()
        for word, status in (sharing, 0), ("none", 1):
            settings = {"resources": {name: {"shared": word} for name in ("project", "task")}}
            result = campaign(service, tmp_path, *only, "--fail-fast", settings=settings)
            assert (result.status, result.report["questions"]) == (status, [])


def test_a_flag_that_makes_an_instance_private_does_not_excuse_its_leak(tmp_path):
    settings = {"resources": {"project": {"shared": "none", "fixed": {"private": True}}}}
    with Tenants("all can be read").serving() as service:
        result = campaign(service, tmp_path, "--machine", "inferred-project", "--fail-fast",
                          settings=settings)
    assert result.findings[0]["signature"] == "isolation GET /projects/{id} 2xx /shown"


def test_one_write_that_is_open_where_all_can_read_is_a_finding(tmp_path):
    with Tenants("all can be read", "delete projects").serving() as service:
        result = campaign(service, tmp_path, "--machine", "inferred-project", "--fail-fast",
                          runs=60)
    assert [each["operation"] for each in result.findings] == ["DELETE /projects/{id}"]


def test_the_other_user_logs_in_and_gets_none_of_the_first_ones_headers(tmp_path):
    login = {"operation": "POST /login", "body": {"password": "$PASS"}, "token_at": "/token"}
    with Tenants("read projects").serving() as service:
        result = campaign(service, tmp_path, "--machine", "inferred-project", "--fail-fast", "-v",
                          users=[*AS_FIRST, "-H", "X-Session: session-77aa01fe"],
                          settings={"other_user": {"auth": {"login": login}}}, env={"PASS": OTHER})
    assert result.status == 1 and not hpt.shown(result, *service.tokens)
    assert "$HIPPOTHESIS_OTHER_TOKEN" in result.findings[0]["requests"][-1]
    assert all(("X-Session" in each.headers) == (FIRST in each.headers.get("Authorization", ""))
               for each in service.requests)


def test_a_credential_that_does_not_work_passes_nothing(tmp_path):
    settings = {"other_user": {"headers": {"Authorization": "Bearer wrong-4c7e11"}}}
    with Tenants().serving() as service:
        result = campaign(service, tmp_path, users=AS_FIRST, settings=settings)
    assert result.status == 3 and "the other user's credential" in repr(result)
    assert repr(service.rows) == service.seeded


@pytest.mark.parametrize("settings, complaint", [
    ({"other_user": {"header": {}}}, "other_user"),
    ({"other_user": {"auth": {"oauth2": {}}}}, "other_user: auth"),
    ({"resources": {"project": {"shared": "all"}}}, "none reference read write"),
])
def test_a_mistake_in_the_settings_is_named(tmp_path, settings, complaint):
    with Tenants().serving() as service:
        result = campaign(service, tmp_path, settings=settings)
    assert result.status == 2 and complaint in result.stderr
