"""The laws of conditional requests, idempotency keys, PUT and the two kinds of patch."""
import pytest
import yaml

import hpt
from accounts import Accounts
from small_api import succeeded

STALE, KEY = "stale-write-is-refused", "idempotency-key-has-one-effect"


@pytest.mark.parametrize("quirks, law, operation", [
    (["credit keeps the tag"], "etag-follows-representation", "GET /accounts/{id}"),
    (["list tag is of the ids"], "etag-follows-representation", "GET /accounts"),
    (["304 for the first tag"], "not-modified-is-true", "GET /accounts/{id}"),
    (["tag ignored by PATCH"], STALE, "PATCH /accounts/{id}"),
    (["304 for any tag"], "not-modified-is-true", "GET /accounts/{id}"),
    (["both patches", "tag ignored by JSON Patch"], STALE, "PATCH /accounts/{id}"),
    (["key is a field", "key ignored by accounts"], KEY, "POST /accounts"),
    (["key is a parameter", "key ignored by credit"], KEY, "POST /accounts/{id}/credit"),
    (["tag ignored by DELETE"], STALE, "DELETE /accounts/{id}"),
    (["412 after the write"], STALE, "GET /accounts/{id}"),
    (["key ignored by accounts"], KEY, "POST /accounts"),
    (["key ignored by credit"], KEY, "POST /accounts/{id}/credit"),
    (["replay makes a twin"], KEY, "POST /accounts"),
    (["keys ignore the body", "keys are described"], "idempotency-key-fits-one-request",
     "POST /accounts"),
    (["put empties the balance"], "update-keeps-server-fields", "PUT /accounts/{id}"),
    (["both patches", "json patch", "merge is shallow"], "merge-patch", "GET /accounts/{id}"),
    (["both patches", "add overwrites"], "json-patch", "GET /accounts/{id}"),
    (["merge is shallow"], "merge-patch", "GET /accounts/{id}"),
    (["merge skips null"], "merge-patch", "GET /accounts/{id}"),
    (["merge stores null"], "merge-patch", "GET /accounts/{id}"),
    (["json patch", "test is skipped"], "json-patch", "PATCH /accounts/{id}"),
    (["json patch", "add overwrites"], "json-patch", "GET /accounts/{id}"),
])
def test_a_broken_promise_is_its_laws_finding_and_replays_alone(tmp_path, quirks, law, operation):
    with Accounts(*quirks).serving() as service:
        result = service.run("campaign", tmp_path, "--races", 0, "--fail-fast")
        finding = result.findings[0]
        assert finding["law"] == law and finding["operation"].startswith(operation)
        assert finding["steps"] <= 7 and not service.rows
        assert hpt.run("replay", result.traces[0], "--url", service.url).status == 1


def test_a_list_that_may_gain_elements_may_not_gain_them_from_a_repeated_put(tmp_path):
    settings = {"resources": {"account": {"laws": {"read-after-write": False}}}}
    with Accounts("put appends").serving() as service:
        result = service.run("campaign", tmp_path, "--races", 0, "--fail-fast", settings=settings)
    assert [(each["law"], each["path"]) for each in result.findings] == [
        ("put-is-idempotent", "/twice/tags")]


@pytest.mark.parametrize("quirk, law", [("key races in accounts", KEY),
                                        ("key races in credit", KEY), ("tag races", STALE)])
def test_a_key_or_a_tag_that_two_requests_at_once_both_get_past_is_a_finding(tmp_path, quirk, law):
    with Accounts(quirk).serving() as service:
        result = service.run("campaign", tmp_path, "--races", 1, "--fail-fast")
    assert [each["law"] for each in result.findings] == [law]


@pytest.mark.parametrize("quirks", [
    ["tags are weak", "reads are counted", "replays are refused", "key is a parameter"],
    ["tags are hashes", "json patch", "428 without a condition", "key is a field",
     "keys ignore the body"],
    ["conditions are required", "both patches", "keys are by body"],
])
def test_a_service_that_keeps_its_promises_passes_every_step_and_is_left_empty(tmp_path, quirks):
    with Accounts(*quirks).serving() as service:
        result = service.run("campaign", tmp_path, "--examples", 25)
    assert result.status == 0 and not result.report["questions"] and not service.rows
    assert succeeded(result) >= {
        "patch_account", "patch_account_if_stale", "patch_account_if_unchanged",
        "read_account_if_modified", "create_account_twice", "account_credit_twice"}
    assert "conditional: {tag_at: " in (result.out / "learned.yaml").read_text()


def test_a_key_that_replays_whatever_the_body_is_a_question_unless_the_document_says(tmp_path):
    with Accounts("keys ignore the body").serving() as service:
        result = service.run("campaign", tmp_path, "--examples", 6, "--races", 0)
        (question,) = result.report["questions"]
        assert result.status == 0 and question["question"] == "replayed"
        result = service.run("campaign", tmp_path, "--fail-fast",
                             settings=yaml.safe_load(question["reject"]))
    assert result.findings[0]["law"] == "idempotency-key-fits-one-request"


def test_the_settings_name_the_headers_that_a_document_leaves_out(tmp_path):
    class Undeclared(Accounts):
        def document(self):
            document = super().document()
            for item in document["paths"].values():
                for method in set(item) - {"parameters"}:
                    item[method]["parameters"] = []
            return document

    with Undeclared().serving() as service:
        service.run("campaign", tmp_path, "--examples", 3)
        assert not any(name.startswith(("If-", "Idem")) for each in service.requests
                       for name in each.headers)
        result = service.run("campaign", tmp_path, "--examples", 15, settings={"resources": {
            "account": {"conditional": {"tag_at": "/headers/etag", "if_match": True},
                        "idempotency": {"header": "Idempotency-Key"}}}})
    assert result.status == 0
    assert succeeded(result) >= {"patch_account_if_stale", "create_account_twice"}
