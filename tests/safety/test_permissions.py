"""Requests that need a flag, and those that no flag allows in full."""
import re

import pytest

import hpt
from notes_service import record
from tags_service import TEXT, Tags, takes


def test_a_write_that_cannot_be_undone_is_sent_only_with_disposable_even_to_localhost(stack_of):
    class Flushes(Tags):
        more_paths = {"/flush": {"post": {"responses": {"200": {}}}}}

    stack = stack_of(Flushes)
    stack.url = stack.url.replace("127.0.0.1", "localhost")
    result = stack.explore("stateless", "--include", "flush|^GET /tags$")
    assert re.search(r"skipped .*--disposable\n +POST /flush", result.stdout)
    assert {method for method, _, _ in stack.tags.log} == {"GET"}
    stack.explore("stateless", "--include", "flush", "--disposable")
    assert set(stack.tags.sent("POST")) == {"/flush"}


@pytest.mark.parametrize("command", ["stateless", "audit"])
def test_routes_for_accounts_get_incomplete_bodies_and_no_credential(stack_of, command):
    body = takes({**record(email=TEXT, password=TEXT), "required": ["email", "password"]})

    class Accounts(Tags):
        more_paths = {path: {"post": {**body, "responses": {"200": {}, "400": {}}}}
                      for path in ("/signup", "/login", "/reset-password")}
        got = ()

        def other(self, method, path, sent):
            is_complete = isinstance(sent, dict) and {"email", "password"} <= {*sent}
            self.got += ((path, is_complete, self.headers["Authorization"]),)
            return 400, {}

    stack = stack_of(Accounts)
    stack.explore(command, "--disposable", "-H", "Authorization: Bearer a-token")
    expected = {(path, False, None) for path in Accounts.more_paths}
    assert set(stack.tags.got) == expected if command == "stateless" \
        else stack.tags.log and set(stack.tags.got) <= expected


@pytest.mark.parametrize("environment", ["dev", "staging"])
def test_indexes_and_forks_need_permission_where_they_are_billed(environment):
    with hpt.sandbox() as env:
        result = hpt.run("stateless", "--include", "^create_(index|fork)$", "--verbose",
                         env={**env, "HIPPOTHESIS_ENV": environment})
    reasons = hpt.named(result, "skipped").values()
    assert ["--allow-expensive" in each for each in reasons] == [True, True]
    assert not re.search(r"POST \S*/indexes/", result.stderr)
