"""The Hono app from what Chromium's DevTools saved of a visit: see scripts/record-capture."""
import json

import pytest

import apps
import hpt

BROWSERS = ("browser-cookie-1", "browser-password-1", "ada@acme")


@pytest.fixture
def losing_app(tmp_path_factory):
    with apps.Hono.start(tmp_path_factory.mktemp("hono"), "--lost-update") as app:
        yield app


def run(app, command, *args, spec=None):
    return hpt.run(*command.split(), "--spec", spec or app.har, "--url", app.url,
                   "-H", "Authorization: Bearer hono-test-key", *args)


def test_a_campaign_creates_reads_and_deletes_and_leaves_the_persons_data_and_secrets(hono_app):
    theirs = hono_app.request("POST", "/api/v1/collections", {"id": "summer", "displayName": "a"})
    result = run(hono_app, "campaign", "--examples", 5)
    assert (result.status, result.findings, result.report["questions"]) == (0, [], [])
    sent = hono_app.log()[1:]
    assert {("POST", 201), ("GET", 200), ("PATCH", 200), ("DELETE", 204)} <= {
        (each["method"], each["status"]) for each in sent}
    assert not [each for each in sent if {"cookie", "x-api-key"} & set(each["headers"])
                or each["path"].endswith(("summer", "outlet"))]
    assert hono_app.request("GET", "/api/v1/collections").json == {"collections": [theirs.json]}
    assert not hpt.shown(result, *BROWSERS)


def test_a_campaign_finds_a_lost_update_of_a_field_that_the_page_never_patched(losing_app):
    settings = losing_app.folder / "settings.yaml"
    settings.write_text("deadlines: {reads: 0.01}")
    result = run(losing_app, "campaign", "--fail-fast", "--races", 1, "--steps", 6,
                 "--config", settings)
    assert result.status == 1 and "at the same time" in result.stdout
    assert "patch_collection" in result.traces[0].read_text()
    assert not hpt.shown(result, *BROWSERS, "hono-test-key")


def test_the_printed_document_gives_the_same_run_and_prints_the_same_again(hono_app, tmp_path):
    printed = hpt.run("list", "operations", "--as", "openapi", "--spec", hono_app.har).stdout
    assert not [secret for secret in (*BROWSERS, "hono-test-key") if secret in printed]
    assert "cookie, x-api-key" in json.loads(printed)["info"]["description"]
    document = tmp_path / "api.json"
    document.write_text(printed)
    assert run(hono_app, "list operations", "--as", "openapi", spec=document).stdout == printed
    runs = [run(hono_app, "stateless", "--examples", 3, spec=spec) for spec in (None, document)]
    assert len(hpt.named(runs[0], "passed")) == 10
    first, second = ([(each["operation"], each["requests"]) for each in result.report["operations"]]
                     for result in runs)
    assert first == second


def test_beside_the_catalog_it_adds_operations_and_takes_none_away(hono_app):
    result = hpt.run("stateless", "--spec", hono_app.har, "--service", "search_proxy", "--examples",
                     2, "--include", "bestsellers|_collection$|get_analytics", env=hono_app.env)
    assert result.status == 0
    assert "GET /api/v1/indexes/{index_name}/bestsellers" in hpt.named(result, "passed")
    assert "/api/v1/analytics/timeseries" in {each["path"] for each in hono_app.log()}
