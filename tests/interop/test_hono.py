"""Exercisers on Hono: an API key, server-sent events, 429, and a route table for a document."""
import hpt


def test_as_search_proxy_it_runs_what_is_mounted_and_waits_out_a_429(hono_app, tmp_path):
    (tmp_path / "hippothesis.yaml").write_text(
        f"services: {{search_proxy: {{routes: '{hono_app.routes}'}}}}")
    hono_app.throttle(after=5)
    result = hpt.run("stateless", "--service", "search_proxy", "--examples", 2, env=hono_app.env,
                     cwd=tmp_path)
    assert result.status == 0
    assert "PATCH /api/v1/collections/{id}" in hpt.named(result, "skipped")
    assert len(hpt.named(result, "passed")) == len(hono_app.routes.read_text().splitlines()) - 2
    assert "GET /api/v1/indexes/{index_name}/agentic-search" in hpt.named(result, "passed")
    assert "POST /api/v1/indexes/{index_name}/search" in hpt.named(result, "unreached")
    assert [entry["status"] for entry in hono_app.log()].count(429) == 1
    assert hono_app.request("GET", "/api/v1/collections").json == {"collections": []}


def test_hello_probes_it_without_changing_anything(hono_app):
    result = hpt.run("hello", "--service", "search_proxy", env=hono_app.env)
    missing = result.report["rebindings"]
    assert "list_jobs" in missing and not {"agentic_search", "delete_collection"} & set(missing)
    assert all(entry["method"] == "GET" or entry["status"] >= 400 for entry in hono_app.log())


def test_from_its_route_table_alone_with_values_for_the_path_parameters(hono_app, tmp_path):
    (tmp_path / "values.csv").write_text("index_name\nshop\n")
    result = hpt.run("stateless", "--routes", hono_app.routes, "--url", hono_app.url,
                     *hono_app.header_args, "--values", tmp_path / "values.csv")
    assert result.status == 0
    assert "GET /api/v1/indexes/{index_name}/bestsellers" in hpt.named(result, "passed")
    assert hpt.named(result, "unreached")["POST /api/v1/collections"].startswith("it answered 400")
