"""What the server makes by itself is reported, and a POST that lists finds what a create made."""
import pytest

from notes_service import content, record
from tags_service import LOST, NAME, NUMBER, TEXT, Tags, Unnamed, create, takes


def gains(result):
    return [each["message"] for each in result.report["warnings"] if "gained" in each["message"]]


class Echoes(Tags):
    """The first create also makes another row."""
    echo = None

    def create(self, sent):
        status, row = super().create(sent)
        self.echo = self.echo or self.add(self.echo_of(row))
        return status, row


@pytest.mark.parametrize("command", ["stateless", "campaign", "audit"])
def test_a_new_row_that_nothing_ties_to_the_run_is_warned_of_and_left_alone(stack_of, command):
    class Defaults(Echoes):
        def echo_of(self, row):
            return {"name": "default"}

    stack = stack_of(Defaults)
    result = stack.explore(command)
    assert stack.tags.left == [{"name": "default", "id": 5}] and not result.report["leaks"]
    assert ["gained 1 that the run did not create: [5]" in each for each in gains(result)] == [True]


def test_a_new_row_that_refers_to_ours_is_a_leak_and_left_alone(stack_of):
    class Records(Echoes):
        id_schema = TEXT

        def new_id(self, sent):
            return f"a1b2c3d4e5f6a7b8-{super().new_id(sent)}"

        def echo_of(self, row):
            return {"name": "log", "about": row["id"]}

    stack = stack_of(Records)
    result = stack.explore("stateless")
    [leak] = result.report["leaks"]
    assert stack.tags.left == [stack.tags.echo] and stack.tags.echo["id"] in leak
    assert not gains(result) and not stack.ledger


def test_a_new_row_that_carries_the_namespace_is_deleted(stack_of):
    class Twins(Echoes):
        def echo_of(self, row):
            return {"name": row["name"] + " (copy)"}

    stack = stack_of(Twins)
    result = stack.explore("stateless")
    assert stack.tags.echo and stack.tags.left == result.report["leaks"] == gains(result) == []


def test_a_new_row_that_only_mentions_a_name_of_ours_is_a_leak_and_left_alone(stack_of):
    class Follows(Echoes):
        def echo_of(self, row):
            return {"name": "theirs", "follows": row["name"]}

    stack = stack_of(Follows)
    [leak] = stack.explore("stateless").report["leaks"]
    assert stack.tags.left == [stack.tags.echo] and '{"id": 5}' in leak


def test_a_list_that_the_selection_leaves_out_is_not_watched(stack_of):
    class Defaults(Echoes):
        def echo_of(self, row):
            return {"name": "default"}

    stack = stack_of(Defaults)
    result = stack.explore("stateless", "--exclude", "^GET /tags$")
    assert stack.tags.left == [stack.tags.echo] and result.report["leaks"] == gains(result) == []


def test_a_row_of_another_testers_run_is_passed_over(stack_of):
    class Shared(Echoes):
        def echo_of(self, row):
            return {"name": "hpt-0000000-a"}

    stack = stack_of(Shared)
    result = stack.explore("stateless")
    assert stack.tags.left == [stack.tags.echo] and result.report["leaks"] == gains(result) == []


def test_a_run_that_creates_nothing_takes_no_census(stack_of):
    stack = stack_of(Tags)
    result = stack.explore("stateless", "--include", "^GET /tags$")
    assert result.report["learning"]["requests"] == 1
    assert len(stack.tags.log) - 1 == result.report["operations"][0]["requests"] <= 4


class Searched(Tags):
    """Listed only by a POST, two rows at a time."""
    lacks = ("list",)
    more_paths = {"/tags/filter": {"post": {
        **takes(record(offset=NUMBER, limit={**NUMBER, "maximum": 2})),
        "responses": {"200": content({"type": "array", "items": record(id=NUMBER, name=TEXT)})}}}}

    def other(self, method, path, sent):
        return 200, [*self.rows.values()][sent.get("offset", 0):][:sent["limit"]]


def test_a_lost_create_is_found_on_any_page_of_a_post_that_lists(stack_of):
    class Loses(Searched):
        def create(self, sent):
            status, row = super().create(sent)
            return LOST if row["id"] == 4 else (status, row)

    stack = stack_of(Loses)
    result = stack.play(create(name=NAME))
    assert "/tags/4" in stack.tags.sent("DELETE")
    assert stack.tags.left == result.report["leaks"] == []


def test_a_search_that_shows_nothing_does_not_prove_that_nothing_was_made(stack_of):
    class Blind(Searched):
        def other(self, method, path, sent):
            return 200, []

        def create(self, sent):
            status, row = super().create(sent)
            return LOST if row["id"] == 4 else (status, row)

    stack = stack_of(Blind)
    [leak] = stack.play(create(name=NAME)).report["leaks"]
    assert len(stack.tags.left) == 1 and "a search shows nothing" in leak


@pytest.mark.parametrize("writes", [False, True])
def test_a_failed_create_is_a_leak_only_if_its_list_has_gained(stack_of, writes):
    class Fails(Searched, Unnamed):
        def create(self, sent):
            if writes:
                super().create(sent)
            return 500, {}

    stack = stack_of(Fails)
    result = stack.explore("stateless", "--include", "^POST /tags")
    assert bool(stack.tags.left) == bool(result.report["leaks"]) == bool(stack.ledger) == writes


def test_only_a_post_that_is_named_for_listing_may_be_a_search(stack_of):
    class Purges(Tags):
        more_paths = {"/tags/purge": Searched.more_paths["/tags/filter"]}
        settings = {"search": "POST /tags/purge"}

    stack = stack_of(Purges)
    result = stack.explore("stateless")
    assert result.status == 2 and "search: POST /tags/purge must be" in result.stderr
    assert not stack.tags.log


def test_a_new_row_whose_id_is_empty_is_warned_of(stack_of):
    class Blanks(Echoes):
        def echo_of(self, row):
            return {"id": "", "name": row["name"]}

    assert ['[""]' in each for each in gains(stack_of(Blanks).explore("stateless"))] == [True]


def test_failed_creates_give_no_more_leaks_than_their_list_has_gained(stack_of):
    class Fails(Unnamed):
        def create(self, sent):
            if not self.left:
                super().create(sent)
            return 500, {}

    stack = stack_of(Fails)
    result = stack.explore("stateless", "--include", " /tags$", "--disposable")
    assert len(stack.tags.sent("POST")) > 4 and len(result.report["leaks"]) == 1


def test_what_a_post_of_no_resource_adds_to_its_own_list_is_a_leak(stack_of):
    class Alerts(Tags):
        alerts = ()
        more_paths = {"/alerts": {
            "post": {**takes(record(text=TEXT)), "responses": {"200": {}}},
            "get": {"responses": {"200": content({"type": "array"})}}}}

        def other(self, method, path, sent):
            if method == "GET":
                return 200, self.alerts
            self.alerts += ({"fingerprint": f"f{len(self.alerts)}"},)
            return 200 if len(self.alerts) % 2 else 400, None

    stack = stack_of(Alerts)
    leaks = stack.explore("stateless", "--include", "/alerts", "--disposable").report["leaks"]
    assert len(leaks) == len(stack.tags.alerts) > 1
    assert all(each["fingerprint"] in leak for each, leak in zip(stack.tags.alerts, leaks))
