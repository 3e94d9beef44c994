"""Exercisers on FastAPI: a bearer token, its own document, 422 and 207."""
import hpt

CONFIGS = "/api/v1/accounts/{system_account_id}/indexes/{index_name}/query-configs"


def is_empty(app):
    configs = CONFIGS.format(system_account_id="acme", index_name="shop")
    return (app.request("GET", configs).json["items"] == []
            and app.request("GET", "/api/v1/experiments").json == [])


def test_as_admin_lambda_it_runs_the_catalogs_operations_and_its_own(fastapi_app):
    result = hpt.run("stateless", "--service", "admin_lambda", "--examples", 3, env=fastapi_app.env)
    declared = fastapi_app.request("GET", "/openapi.json").json["paths"]
    assert result.status == 0 and set(hpt.named(result, "passed")) == {
        f"{method.upper()} {path}" for path in declared for method in declared[path]}
    assert "no such route" in hpt.named(result, "skipped")["GET /api/v1/forks/{fork_id}"]
    assert 207 in [entry["status"] for entry in fastapi_app.log()] and is_empty(fastapi_app)


def test_from_its_document_alone_and_a_422_is_no_pass(fastapi_app, tmp_path):
    document = fastapi_app.request("GET", "/openapi.json").text
    (tmp_path / "drifted.json").write_text(document.replace('"label"', '"caption"'))
    target = ["--url", fastapi_app.url, *fastapi_app.header_args, "--family", "experiments"]
    result = hpt.run("stateless", "--spec", fastapi_app.spec, *target, "--examples", 3)
    assert result.status == 0 and len(hpt.named(result, "passed")) == 10 and is_empty(fastapi_app)

    (tmp_path / "plain.yaml").write_text("learn: false")
    drifted = hpt.run("stateless", "--spec", tmp_path / "drifted.json", *target, "--examples", 1,
                      "--config", tmp_path / "plain.yaml")
    reason = hpt.named(drifted, "unreached")["POST /api/v1/experiments/{experiment_id}/variants"]
    assert reason.startswith("it answered 422") and "label" in reason
