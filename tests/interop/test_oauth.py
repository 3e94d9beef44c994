"""Logging in to django-oauth-toolkit, whose tokens last a second here."""
import json

import pytest

import apps
import hpt

SECRETS = {"SECRET": "oauth test+secret", "PASSWORD": "oauth-test-password"}
PASSWORD = {"client_id": "password", "username": "robot", "password": "$PASSWORD"}


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with apps.OAuth.start(tmp_path_factory.mktemp("oauth"), 1) as started:
        yield started


def run(app, tmp_path, oauth2, *args):
    """The result, and the requests that the server saw."""
    settings = tmp_path / "settings.yaml"
    settings.write_text(json.dumps({"auth": {"oauth2": {
        "token_url": "/o/token/", "client_secret": "$SECRET", "scope": "read write", **oauth2}}}))
    before = len(app.log())
    result = hpt.run(*args, "--config", settings, "--url", app.url + "/api", "--verbose",
                     "--spec", app.url + "/api/schema/", env=SECRETS)
    log = app.log()[before:]
    tokens = {entry["headers"].get("authorization", "Bearer none-at-all").split()[1]
              for entry in log}
    assert hpt.shown(result, *SECRETS.values(), *tokens) == []
    return result, log


def logins(log):
    return [entry["status"] for entry in log if entry["path"] == "/o/token/"]


@pytest.mark.parametrize("oauth2", [{"client_id": "client-credentials"}, PASSWORD])
def test_workers_share_each_renewal_and_outlast_their_tokens(app, tmp_path, oauth2):
    result, log = run(app, tmp_path, oauth2, "stateless", "--include", "teams/(.id./)?$",
                      "--examples", 3, "--workers", 3, "--rate", 30)
    assert (result.status, result.report["leaks"]) == (0, [])
    assert len(hpt.named(result, "passed")) == 6
    assert set(logins(log)) == {200}
    assert 2 <= len(logins(log)) <= 2 + (log[-1]["time"] - log[0]["time"]) / 0.5


def test_a_wrong_password_is_tried_once_and_gives_exit_3(app, tmp_path):
    result, log = run(app, tmp_path, {**PASSWORD, "password": "not-this-one"}, "stateless")
    assert result.status == 3 and logins(log) == [400] and len(log) == 1
    assert f"cannot log in: POST {app.url}/o/token/ answered 400: invalid_grant" in result.stderr
