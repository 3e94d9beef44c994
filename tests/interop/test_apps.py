"""The apps themselves, without Hippothesis: each shows the habits that other tests rely on."""
import re

import yaml

import apps
import hpt


def test_fastapi_has_a_bearer_token_422_207_and_nested_resources(fastapi_app):
    app = fastapi_app
    configs = "/api/v1/accounts/acme/indexes/shop/query-configs"
    assert hpt.request("POST", app.url + configs, {"query": ""}).status == 401
    assert app.request("POST", configs, {"query": ""}).status == 422
    batch = app.request("POST", configs + "/batch",
                        {"items": [{"query": "Café"}, {"query": "cafe"}, {"query": "tea"}]})
    assert [result["status"] for result in batch.json["results"]] == [201, 409, 201]
    assert [line["status"] for line in app.log()] == [401, 422, 207]

    cursor = app.request("GET", configs + "?limit=1").json["next_cursor"]
    assert app.request("GET", f"{configs}?cursor={cursor}").json == {
        "items": [batch.json["results"][2]["item"]], "next_cursor": None}

    experiments = "/api/v1/experiments"
    experiment = f"{experiments}/{app.request('POST', experiments, {'name': 'a'}).json['id']}"
    assert app.request("PATCH", experiment, {"name": None}).status == 422
    assert app.request("PATCH", experiment, {"running": True}).json["name"] == "a"
    assert app.request("POST", experiment + "/variants", {"label": "b"}).status == 201
    assert app.request("DELETE", experiment).status == 204
    assert app.request("GET", experiment + "/variants").status == 404

    assert app.request("GET", "/api/v1/admin/indexes").json["items"][0]["index_name"] == "shop"
    assert "/api/v1/experiments/{experiment_id}/variants" in hpt.request(
        "GET", app.spec).json["paths"]


def test_django_rotates_its_csrf_token_and_expires_sessions(django_app):
    app = django_app
    login = {"email": "robot@acme.invalid", "password": "django-test-password"}
    sign_in = app.url + "/api/account/signin"
    anonymous = apps.session_headers(hpt.request("GET", app.url + "/api/account/csrf"))
    assert hpt.request("POST", sign_in, login).status == 403
    assert hpt.request("POST", sign_in, {**login, "password": "x"}, anonymous).status == 401
    session = apps.session_headers(hpt.request("POST", sign_in, login, anonymous))
    stale = {**session, "X-CSRFToken": anonymous["X-CSRFToken"]}
    assert hpt.request("POST", app.url + "/api/teams/", {"name": "a"}, stale).status == 403
    assert [line["status"] for line in app.log()] == [200, 403, 401, 200, 403]

    team = f"/api/teams/{app.request('POST', '/api/teams/', {'name': 'a'}).json['id']}/"
    assert app.request("POST", team + "notes/", {"title": "b"}).status == 201
    assert app.request("GET", team).json["note_count"] == 1
    assert app.request("DELETE", team).status == 204
    assert app.request("GET", team + "notes/").status == 404

    key = {"name": "k", "scope": "read"}
    assert [app.request("POST", "/api/api_keys", key).status for _ in range(2)] == [201, 409]
    assert app.request("GET", "/api/v2/indexes").json["results"][0]["indexName"] == "shop"
    assert hpt.request("GET", app.url + "/api/v2/indexes").status == 401

    app.expire_sessions(after=1)
    assert [app.request("GET", "/api/account").status for _ in range(2)] == [200, 403]
    assert hpt.request("GET", app.url + "/api/account", headers=app.sign_in()).status == 200

    document = yaml.safe_load(hpt.request("GET", app.spec).text)
    assert "/api/teams/{team_id}/notes/{id}/" in document["paths"]


def test_hono_streams_events_throttles_and_prints_its_routes(hono_app):
    app = hono_app
    account = app.url + "/api/v1/account"
    assert hpt.request("GET", account).status == 401
    assert hpt.request("GET", account, None, {"Authorization": "Bearer hono-test-key"}).json == {
        "systemAccountId": "acme"}

    events = app.request("GET", "/api/v1/indexes/shop/agentic-search?q=tea")
    assert events.headers["Content-Type"] == "text/event-stream"
    assert re.findall("^event: (.*)", events.text, re.M) == [
        "init", "category-hits", "delta", "stream-end"]
    assert app.request("GET", "/api/v1/indexes/other/agentic-search?q=tea").status == 404
    assert app.request("POST", "/api/v1/collections", {"id": "a"}).status == 400

    app.throttle(after=1)
    assert app.request("GET", "/api/v1/indexes").status == 200
    assert app.request("GET", "/api/v1/regions").headers["Retry-After"] == "1"
    assert [line["status"] for line in app.log()] == [401, 200, 200, 404, 400, 200, 429]

    rows = app.routes.read_text().splitlines()
    assert rows[0] == "method,path"
    assert "DELETE,/api/v1/collections/:id" in rows
