"""Two faults have two signatures, one fault has one, and a signature's stem stands for all."""
import json

import pytest

import reports
from notes_service import Notes, baseline, campaign, replay, signatures, trace_of

STEM = "model GET /notes/{id} 2xx /changed"
NO_LIST = ["--exclude", "^GET /notes$"]


def variant(field, method):
    return f"{STEM} [write-changes-only-what-it-names of {field} after {method} /notes/{{id}}]"


class Clears(Notes):
    def patch(self, note, sent):
        note.update({"text": "", "tag": "", **sent})


@pytest.fixture(scope="module")
def found():
    return campaign(Clears, *NO_LIST, examples=12)


def test_each_field_that_a_write_harms_has_a_signature(found):
    assert signatures(found) == {variant("text", "PATCH"), variant("tag", "PATCH")}
    assert [finding["steps"] for finding in found.findings] == [3, 3]


@pytest.mark.parametrize("muted, left", [("text", "tag"), ("tag", "text")])
def test_muting_one_fault_leaves_the_other(tmp_path, muted, left):
    result = campaign(Clears, *NO_LIST, *baseline(tmp_path, variant(muted, "PATCH")), examples=12)
    assert signatures(result) == {variant(left, "PATCH")}


def test_a_row_without_a_variant_mutes_them_all_and_is_written_back(tmp_path):
    result = campaign(Clears, *NO_LIST, *baseline(tmp_path, STEM))
    assert result.status == 0 and result.report["baseline"]["gone"] == []
    assert [each["signature"] for each in result.report["baseline"]["muted"]] == [STEM]
    assert campaign(Clears, *NO_LIST, "--baseline", result.out / "signatures.csv").status == 0


def test_a_trace_without_a_variant_replays_as_the_same_finding(found, tmp_path):
    path = trace_of(found, variant("tag", "PATCH"))
    assert signatures(replay(Clears, path)) == {variant("tag", "PATCH")}
    trace = json.loads(path.read_text())
    trace["divergence"]["signature"] = STEM
    (old := tmp_path / "old.json").write_text(json.dumps(trace))
    assert signatures(replay(Clears, old)) == {STEM}
    for row in (STEM, variant("tag", "PATCH")):
        assert replay(Clears, old, *baseline(tmp_path, row)).status == 0


def test_a_write_that_harms_another_instance_is_blamed_whatever_came_after_it():
    class Spills(Notes):
        def put(self, note, sent):
            for other in self.folders[""].values():
                other.update({"tag": sent["tag"]} if "tag" in sent else {})
            note.update(sent)

    assert signatures(campaign(Spills, *NO_LIST, examples=12)) == {variant("tag", "PUT")}


def test_a_write_that_stores_nothing_is_one_finding():
    class Ignores(Notes):
        def patch(self, note, sent):
            note.update({**sent, "text": note["text"]})

    assert signatures(campaign(Ignores, *NO_LIST, examples=12)) == {
        "model GET /notes/{id} 2xx /text [read-after-write after PATCH /notes/{id}]"}


def history_after(tmp_path, *runs):
    for run in runs:
        reports.publish(reports.report(**run), "--history", tmp_path / "history.json")
    records = json.loads((tmp_path / "history.json").read_text())["signatures"]
    return {record["signature"]: record["runs"] for record in records}


def having(*names):
    return {"findings": [reports.finding(name) for name in names]}


def test_a_history_without_variants_goes_on_under_the_first(tmp_path):
    first, second = variant("text", "PATCH"), variant("tag", "PATCH")
    assert history_after(tmp_path, having(STEM), having(first, second), having(second)) == {
        first: "xx.", second: "xx"}


def test_a_variant_that_its_stem_mutes_leaves_the_history(tmp_path):
    muted = {"baseline": {"muted": [reports.finding(STEM)], "gone": []}}
    assert history_after(tmp_path, having(variant("tag", "PATCH")), muted) == {}
