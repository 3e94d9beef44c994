import socket
import urllib.parse

import pytest

import hpt


def assert_refuses_connections(url):
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urllib.parse.urlsplit(url).port))


def test_the_developers_own_services_and_keys_never_reach_the_program(monkeypatch):
    monkeypatch.setenv("HIPPOTHESIS_API_KEY", "real")
    monkeypatch.setenv("HIPPOTHESIS_CONTROLLER_URL", "https://staging.invalid")
    lines = hpt.run(program="env").stdout.splitlines()
    assert {line for line in lines if line.startswith("HIPPOTHESIS_")} == {
        f"HIPPOTHESIS_{service}_URL={hpt.CLOSED_URL}" for service in hpt.SERVICES}
    assert_refuses_connections(hpt.CLOSED_URL)


def test_a_sandbox_serves_the_program_inside_its_block_and_not_after():
    with hpt.sandbox() as env:
        result = hpt.run("campaign", "--machine", "forks", "--examples", 1, env=env)
    assert result.status == 0
    assert result.report["requests"] > 0
    assert_refuses_connections(env["HIPPOTHESIS_CONTROLLER_URL"])
