"""`campaign --spec`, on services that it knows only by their documents."""
import json

import pytest

import hpt
import library

BUGS = {bug["name"]: bug for bug in library.bugs()}


def campaign(url, *args, spec="/openapi.json"):
    return hpt.run("campaign", "--spec", url + spec, "--url", url, *args)


def succeeded(result):
    return {each["operation"] for each in result.report["operations"] if each["succeeded"]}


def test_a_correct_service_gives_no_finding_and_keeps_its_data():
    with library.start() as url:
        for path, body in [("/branches", {"code": "theirs", "name": "Theirs"}),
                           ("/branches/theirs/shelves", {"label": "Theirs"})]:
            assert hpt.request("POST", url + path, body).status == 201
        before = kept(url)
        result = campaign(url, "--examples", 4)
        assert result.status == 0
        assert result.report["leaks"] == []
        assert kept(url) == before
    assert "DELETE /branches/{branch_code}/shelves/{shelf_id}/books/{book_id}" in succeeded(result)
    assert "pin (write-only)" in result.stdout


def kept(url):
    """The service's state, without the record of its tasks."""
    state = hpt.request("GET", url + "/_dump").json
    return {name: value for name, value in state.items() if name != "tasks"}


@pytest.mark.parametrize("bug, machine", [("patch-ignores-false", "member"),
                                          ("duplicate-create-overwrites", "branch"),
                                          ("book-under-any-shelf", "book")])
def test_a_bug_shrinks_to_a_trace_that_replays_with_the_url_alone(bug, machine):
    with library.start(bug) as url:
        result = campaign(url, "--machine", "inferred-" + machine, "--fail-fast")
        assert result.status == 1
        assert result.findings[0]["steps"] <= BUGS[bug]["steps"] + 1
        assert url not in result.traces[0].read_text()
        assert hpt.run("replay", result.traces[0], "--url", url).status == 1
    with library.start() as url:
        assert hpt.run("replay", result.traces[0], "--url", url).status == 0


def test_the_settings_stop_a_field_from_being_checked(tmp_path):
    (tmp_path / "settings.yaml").write_text("resources: {member: {ignore: [newsletter]}}")
    with library.start("patch-ignores-false") as url:
        result = campaign(url, "--machine", "inferred-member", "--examples", 8,
                          "--config", tmp_path / "settings.yaml")
    assert result.status == 0
    assert "newsletter (ignored by the settings)" in result.stdout


def test_a_field_that_is_write_only_by_its_name_or_description_is_not_checked():
    with library.start(service="fleet") as url:
        result = campaign(url, "--machine", "inferred-depot", "--examples", 3)
    assert result.status == 0 and "cardPin (write-only)" in result.stdout


def test_a_resource_named_like_a_view_keeps_the_deadline_of_reads(tmp_path):
    with library.start("deleted-member-readable") as url:
        listed = hpt.run("list", "resources", "--spec", url + "/openapi.json").stdout
        renamed = listed.replace("  member:", "  member: false\n  task:")
        (tmp_path / "settings.yaml").write_text(renamed)
        result = campaign(url, "--machine", "inferred-task", "--fail-fast", "--races", 0,
                          "--config", tmp_path / "settings.yaml")
    assert "the deadline is 0.25 s" in result.findings[0]["message"]


def test_what_cannot_be_deleted_is_created_only_on_a_disposable_target():
    with library.start() as url:
        options = ["--include", "/members", "--exclude", "^DELETE", "--examples", 1]
        refused = campaign(url, *options)
        assert refused.status == 2
        assert "--disposable" in refused.stderr
        assert "PUT /members/{handle}" in succeeded(campaign(url, *options, "--disposable"))


def test_the_fastapi_app_passes(fastapi_app, tmp_path):
    settings = tmp_path / "settings.yaml"
    settings.write_text(json.dumps({"resources": {"query_config": {
        "given": {"system_account_id": "acme", "index_name": "shop"}}}}))
    result = campaign(fastapi_app.url, *fastapi_app.header_args, "--examples", 2,
                      "--config", settings)
    assert result.status == 0
    assert {path.rsplit("/", 1)[1] for path in succeeded(result) if path.startswith("DELETE")} == {
        "{config_id}", "{experiment_id}", "{variant_id}"}


def test_the_django_app_passes(django_app):
    result = campaign(django_app.url, *django_app.header_args, "--examples", 1,
                      spec="/api/schema/")
    assert result.status == 0
    assert "POST /api/teams/{team_id}/notes/" in succeeded(result)


def test_what_a_live_document_adds_to_the_catalog_joins_the_marqo_campaign(fastapi_app):
    result = hpt.run("campaign", "--examples", 2, env=fastapi_app.env)
    assert "inferred-admin_lambda-variant" in result.stdout
    assert "POST /api/v1/experiments/{experiment_id}/variants" in succeeded(result)
    assert "inferred-admin_lambda-query_config" not in result.stdout
