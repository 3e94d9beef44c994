"""The library service itself, without Hippothesis.

Each function under @trace is the shortest trace of the bug that it is named for, and returns
whether the service behaved.
"""
import contextlib
import http.client
import json
import re
import time
import uuid

import jsonschema
import pytest

import hpt
import library

BUGS = {bug["name"]: bug for bug in library.bugs()}
TRACES = {}
RACE_ATTEMPTS = 20


def trace(function):
    TRACES[function.__name__.replace("_", "-")] = function
    return function


def fresh_name():
    return uuid.uuid4().hex


class Api:
    """Counts steps, and holds every answer against the service's document."""

    def __init__(self, url):
        self.url = url
        self.document = hpt.request("GET", url + "/openapi.json").json
        self.steps = 0

    def send(self, method, path, body=None):
        answer = hpt.request(method, self.url + path, body)
        responses = next(item[method.lower()]["responses"]
                         for template, item in self.document["paths"].items()
                         if re.fullmatch(re.sub("{.*?}", "[^/]+", template), path.split("?")[0]))
        response = responses["4XX" if answer.status // 100 == 4 else str(answer.status)]
        if "content" in response:
            schema = response["content"]["application/json"]["schema"]
            jsonschema.Draft202012Validator({**self.document, **schema}).validate(answer.json)
        return answer

    def step(self, method, path, **body):
        self.steps += 1
        return self.send(method, path, body if method in ("POST", "PUT", "PATCH") else None)

    def write(self, method, path, expect=(200, 201, 204), **body):
        answer = self.step(method, path, **body)
        assert answer.status in expect, answer
        return answer

    def read(self, path):
        """The thing, or {} if there is none."""
        answer = self.write("GET", path, expect=(200, 404))
        return answer.json if answer.status == 200 else {}

    def task(self, method, path, **body):
        location = self.write(method, path, expect=[202], **body).headers["Location"]
        for _ in range(1000):
            if (task := self.send("GET", location).json)["status"] != "queued":
                break
            time.sleep(0.002)
        assert task["status"] == "succeeded"
        return f"/exhibitions/{task['exhibition_id']}"

    def together(self, *requests):
        """Sends every (method, path, body) before it reads any answer. Returns the statuses."""
        self.steps += len(requests)
        with contextlib.ExitStack() as stack:
            peers = [http.client.HTTPConnection(self.url.removeprefix("http://")) for _ in requests]
            for peer in peers:
                stack.callback(peer.close)
                peer.connect()
            for peer, (method, path, body) in zip(peers, requests):
                peer.request(method, path, json.dumps(body))
            return [peer.getresponse().status for peer in peers]

    def branch(self, **fields):
        fields = {"code": fresh_name(), "name": "a", **fields}
        return "/branches/" + self.write("POST", "/branches", **fields).json["code"]

    def shelf(self, branch=None, **fields):
        shelves = (branch or self.branch()) + "/shelves"
        return self.write("POST", shelves, **{"label": fresh_name(), **fields}).headers["Location"]

    def book(self, shelf=None, **fields):
        books = (shelf or self.shelf()) + "/books"
        return f"{books}/{self.write('POST', books, title='a', **fields).json['id']}"

    def member(self, **fields):
        path = "/members/" + fresh_name()
        self.write("PUT", path, expect=[201], name="a", **fields)
        return path

    def copy(self, shelf):
        return f"{shelf.rsplit('/', 1)[0]}/{self.write('POST', shelf + '/copy').json['id']}"

    def books(self, shelf):
        return self.read(shelf + "/books")["books"]


@trace
def emoji_lost(api):
    return api.read(api.branch(motto="é📚"))["motto"] == "é📚"


@trace
def card_number_wraps(api):
    return api.read(api.member(card_number=2**32 + 7))["card_number"] == 2**32 + 7


@trace
def zero_becomes_default(api):
    return api.read(api.shelf(floor=0))["floor"] == 0


@trace
def patch_ignores_false(api):
    api.write("PATCH", member := api.member(), newsletter=False)
    return not api.read(member)["newsletter"]


@trace
def task_drops_update(api):
    exhibition = api.task("PATCH", api.task("POST", "/exhibitions", title="a"),
                          opens_on="2024-02-29")
    return api.read(exhibition)["opens_on"] == "2024-02-29"


@trace
def summary_cut_short(api):
    return api.read(api.book(summary="a" * 256))["summary"] == "a" * 256


@trace
def stale_read_after_put(api):
    api.read(shelf := api.shelf())
    api.write("PUT", shelf, label="b")
    return api.read(shelf)["label"] == "b"


@trace
def refused_email_still_writes(api):
    api.member(email=(taken := fresh_name() + "@a.invalid"))
    api.write("PATCH", member := api.member(), expect=[409], name="b", email=taken)
    return api.read(member)["name"] == "a"


@trace
def patch_clears_tags(api):
    api.write("PATCH", book := api.book(tags=["x"]), title="b")
    return api.read(book)["tags"] == ["x"]


@trace
def patch_hits_siblings(api):
    sibling = api.shelf(branch := api.branch(), floor=2)
    api.write("PATCH", api.shelf(branch), floor=3)
    return api.read(sibling)["floor"] == 2


@trace
def policy_spills_over(api):
    first, second = api.branch() + "/policy", api.branch() + "/policy"
    api.write("PUT", second, loan_days=2)
    api.write("PUT", first, loan_days=1)
    return api.read(second)["loan_days"] == 2


@trace
def refused_put_still_writes(api):
    api.write("PUT", book := api.book(), expect=[422], title="b", published_year=2000,
              acquired_year=1999)
    return api.read(book)["title"] == "a"


@trace
def duplicate_create_overwrites(api):
    branch = api.branch(code=(code := fresh_name()))
    api.write("POST", "/branches", expect=[409], code=code, name="b")
    return api.read(branch)["name"] == "a"


@trace
def same_label_replaces(api):
    first = api.shelf(branch := api.branch(), label="a")
    api.shelf(branch, label="a")
    return bool(api.read(first))


@trace
def new_shelf_resets_policy(api):
    api.write("PATCH", (branch := api.branch()) + "/policy", loan_days=1)
    api.shelf(branch)
    return api.read(branch + "/policy")["loan_days"] == 1


@trace
def book_id_reused(api):
    first, second = api.book(shelf := api.shelf()), api.book(shelf)
    api.write("DELETE", first)
    return api.book(shelf) != second


@trace
def deleted_member_readable(api):
    api.write("DELETE", member := api.member())
    return not api.read(member)


@trace
def patch_revives_shelf(api):
    api.write("DELETE", shelf := api.shelf())
    return api.step("PATCH", shelf, floor=2).status == 404


@trace
def task_deletes_nothing(api):
    api.task("PATCH", exhibition := api.task("POST", "/exhibitions", title="a"), title="b")
    return not api.read(api.task("DELETE", exhibition))


@trace
def deleted_book_listed(api):
    api.write("DELETE", api.book(shelf := api.shelf()))
    return not api.books(shelf)


@trace
def books_outlive_shelf(api):
    book = api.book(shelf := api.shelf())
    api.write("DELETE", shelf)
    return not api.read(book)


@trace
def shelves_outlive_branch(api):
    api.shelf(branch := api.branch(code=(code := fresh_name())))
    api.write("DELETE", branch)
    return not api.read(api.branch(code=code) + "/shelves")["data"]


@trace
def list_shows_old_name(api):
    api.write("PATCH", api.member(), name="b")
    return api.read("/members?per_page=100")[-1]["name"] == "b"


@trace
def basement_unlisted(api):
    api.shelf(branch := api.branch(), floor=-1)
    return len(api.read(branch + "/shelves")["data"]) == 1


@trace
def page_skips_item(api):
    api.shelf(branch := api.branch(), label="a")
    api.shelf(branch, label="b")
    first = api.read(branch + "/shelves?per_page=1")
    second = api.send("GET", branch + "/shelves?per_page=1&page=2").json
    return [shelf["label"] for shelf in first["data"] + second["data"]] == ["a", "b"]


@trace
def cursor_repeats_item(api):
    api.book(shelf := api.shelf())
    api.book(shelf)
    first = api.read(shelf + "/books?limit=1")
    second = api.send("GET", f"{shelf}/books?limit=1&cursor={first['next_cursor']}").json
    return len(first["books"] + second["books"]) == 2 and second["next_cursor"] is None


@trace
def book_under_any_shelf(api):
    own, other = api.shelf(branch := api.branch()), api.shelf(branch)
    return not api.read(api.book(own).replace(own, other))


@trace
def delete_through_any_branch(api):
    own, other = api.branch(), api.branch()
    api.step("DELETE", (shelf := api.shelf(own)).replace(own, other))
    return bool(api.read(shelf))


@trace
def copy_loses_genres(api):
    return api.read(api.copy(api.shelf(genres=["poetry"])))["genres"] == ["poetry"]


@trace
def copy_omits_last_book(api):
    api.book(shelf := api.shelf())
    return len(api.books(api.copy(shelf))) == 1


@trace
def copy_moves_books(api):
    book = api.book(shelf := api.shelf())
    api.copy(shelf)
    return bool(api.read(book))


@trace
def copy_shares_books(api):
    api.book(api.copy(shelf := api.shelf()))
    return not api.books(shelf)


@trace
def copy_follows_source(api):
    copy = api.copy(shelf := api.shelf(floor=2))
    api.write("PATCH", shelf, floor=3)
    return api.read(copy)["floor"] == 2


@trace
def race_duplicate_branch(api):
    create = ("POST", "/branches", {"code": fresh_name(), "name": "a"})
    return sorted(api.together(create, create)) == [201, 409]


@trace
def race_lost_patch(api):
    branch = api.branch()
    api.together(("PATCH", branch, {"name": "b"}), ("PATCH", branch, {"motto": "c"}))
    return {"name": "b", "motto": "c"}.items() <= api.read(branch).items()


@trace
def race_patch_revives_member(api):
    member = api.member()
    api.together(("PATCH", member, {"name": "b"}), ("DELETE", member, None))
    return not api.read(member)


@pytest.fixture(scope="module")
def correct():
    with library.start() as url:
        yield Api(url)


def behaves(api, name):
    for _ in range(RACE_ATTEMPTS if BUGS[name]["law"] == "race" else 1):
        api.steps = 0
        behaved = TRACES[name](api)
        assert api.steps == BUGS[name]["steps"]
        if not behaved:
            return False
    return True


@pytest.mark.parametrize("name", BUGS)
def test_a_bug_shows_in_its_listed_number_of_steps_only_when_on(correct, name):
    assert behaves(correct, name)
    with library.start(name) as url:
        assert not behaves(Api(url), name)


@pytest.mark.parametrize("name", [name for name in BUGS if BUGS[name]["law"] == "race"])
def test_a_race_does_not_show_one_request_at_a_time(name):
    with library.start(name) as url:
        api = Api(url)
        api.together = lambda *requests: [api.send(*request).status for request in requests]
        assert TRACES[name](api)


def test_the_correct_service_changes_values_in_harmless_ways(correct):
    api = correct
    member = api.read(api.member(email="Desk@A.invalid", pin="1234",
                                 interests=["travel", "poetry"]))
    assert {"email": "desk@a.invalid", "interests": ["poetry", "travel"], "has_pin": True,
            "newsletter": True}.items() <= member.items()
    assert "pin" not in member
    assert api.read(api.branch(name=" a\t"))["name"] == "a"

    book = api.book()
    assert [api.read(book)["views"] for _ in range(2)] == [1, 2]
    api.write("POST", book + "/appraise")
    assert api.read(book)["condition"] == "worn"
    api.write("POST", api.shelf(sealed=True) + "/books", expect=[409], title="a")


def test_the_dump_is_as_before_once_everything_made_is_deleted(correct):
    api = correct

    def dump():
        return hpt.request("GET", api.url + "/_dump").json

    before = dump()
    shelf = api.read("/branches/central/shelves")["data"][0]["id"]
    books = f"/branches/central/shelves/{shelf}/books"
    assert api.read(f"{books}/{api.read(books)['books'][0]['id']}")["views"] == 1

    api.book(shelf := api.shelf(branch := api.branch()))
    api.copy(shelf)
    member, exhibition = api.member(), api.task("POST", "/exhibitions", title="a")
    assert all(table != before[name] for name, table in dump().items())
    api.write("DELETE", branch)
    api.write("DELETE", member)
    api.task("DELETE", exhibition)
    assert dump() == before
