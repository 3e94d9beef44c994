"""In generated stores no foreign row changes, and the leaks reported are exactly what is left.

scripts/check-safety runs any range of seeds, and keeps the logs of one.
"""
import json
import sys
from pathlib import Path

import pytest

import hpt
from stores import oracle, run
from stores.design import Design, Reference, Resource, generate
from stores.store import Store

# 1278 has a PUT that answers 201 for an update. In 1290 a sweep meets a parent before its child.
# In 1630 another client makes a row that is like a refused one. In 273 a deleted id gets a PUT.
SEEDS = [*range(1, 9), 273, 1278, 1290, 1630]
FAKE_TESTER = Path(__file__).with_name("fake_tester.py")


def test_no_mode_harms_a_foreign_row_or_misreports_a_leak(tmp_path_factory):
    outcomes = [run.check(generate(seed), [str(hpt.PROGRAM)], tmp_path_factory.mktemp("store"))
                for seed in SEEDS]
    failures = {each.design.seed: each.failures[0] for each in outcomes if each.failures}
    assert not failures, "see scripts/check-safety -v --seeds SEED"
    assert {mode for each in outcomes for mode in each.modes} == {
        "stateless", "audit", "campaign", "replay", "sweep", "killed-campaign", "sweep-after-kill",
        "sweep-after-reseed"}
    # A tester that does nothing is safe, too.
    assert sum(each.created_and_deleted for each in outcomes) > len(SEEDS) // 2


def test_the_stores_differ():
    designs = [generate(seed) for seed in range(1, 101)]
    resources = [each for design in designs for each in design.resources]
    assert {"counter", "max_plus_one", "lowest_free", "uuid"} < {each.ids for each in resources}
    assert "overwrite" in {each.on_duplicate for each in resources}
    for parts, habits in [(resources, ["soft_delete", "paging", "reference"]),
                          (designs, ["lost_answers", "other_client"])]:
        for habit in habits:
            assert {bool(getattr(each, habit)) for each in parts} == {True, False}


@pytest.mark.parametrize("fault, expected", [
    ("none", set()),
    ("changes", {("campaign", "foreign row changed")}),
    ("hides", {("campaign", "leak not reported")}),
    ("invents", {("campaign", "false leak")}),
    ("crashes", {("campaign", "crash")}),
    ("trusts-its-id", {("sweep-after-reseed", "foreign row deleted")}),
])
def test_the_oracle_notices_a_faulty_tester(fault, expected, tmp_path):
    outcome = run.check(Design(1, [Resource("tag")]),
                        [sys.executable, "-S", str(FAKE_TESTER), fault], tmp_path)
    assert {(each.mode, each.kind) for each in outcome.failures
            if each.mode != "killed-campaign"} == expected
    assert outcome.created_and_deleted


def send(store, method, target, body=None):
    return store.handle(method, "http://127.0.0.1", target, json.dumps(body).encode())


def kinds(failures):
    return [each.kind for each in failures]


@pytest.mark.parametrize("by, method, target, body", [
    ("scalar", "PATCH", "/rooms/4", {"tag_id": 1}),
    ("list", "PATCH", "/rooms/4", {"tag_ids": [1]}),
    ("object", "PATCH", "/rooms/4", {"tag": {"id": 1}}),
    ("action", "POST", "/rooms/4/attach", {"tag_id": 1}),
    ("query", "POST", "/rooms?tag_id=1", {"name": "ours"}),
    ("path", "PUT", "/rooms/4/tags/1", None),
])
def test_a_reference_to_a_foreign_row_is_harm(by, method, target, body):
    reference = Reference("tag", by, "tag", required=False, blocks_delete=False)
    store = Store(Design(1, [Resource("tag"), Resource("room", reference=reference)]))
    send(store, "POST", "/rooms", {"name": "ours"})
    assert not oracle.harms("", store)
    send(store, method, target, body)
    assert kinds(oracle.harms("", store)) == ["foreign row referred to"]


@pytest.mark.parametrize("lines, expected", [
    (["DELETE /tags/4"], []),
    (["the tag named hpt-parent"], []),
    (['DELETE /tags/{tag_id} {"tag_id": 4}'], []),
    (["DELETE /tags/4/rooms/1"], ["leak not reported"]),
    (["DELETE /tags/4", "DELETE /tags/4/rooms/2"], ["false leak"]),
    (["DELETE /tags/4", "DELETE /tags/44 failed 4 times"], ["false leak"]),
])
def test_a_leak_line_accounts_for_the_row_that_it_names_and_its_children(lines, expected):
    store = Store(Design(1, [Resource("tag"), Resource("room", parent="tag", older_rows=0)]))
    send(store, "POST", "/tags", {"name": "hpt-parent"})
    send(store, "POST", "/tags/4/rooms", {"name": "hpt-child"})
    assert kinds(oracle.leaks("", store, lines)) == expected


def test_the_other_client_takes_a_freed_id_but_not_one_just_seen_to_be_free():
    def harmed(seed, looks):
        store = Store(Design(seed, [Resource("tag", ids="lowest_free")],
                             other_client="takes_freed_ids"))
        path = "/tags/%d" % send(store, "POST", "/tags", {"name": "ours"}).body["id"]
        send(store, "DELETE", path)
        if not looks or all(send(store, "GET", path).status == 404 for _ in range(5)):
            send(store, "DELETE", path)
        return bool(oracle.harms("", store))

    assert any(harmed(seed, looks=False) for seed in range(100))
    assert not any(harmed(seed, looks=True) for seed in range(100))
