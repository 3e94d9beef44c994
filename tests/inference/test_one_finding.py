"""One bug is one finding, however it shows, and two bugs are two."""
import pytest

from notes_service import Notes, baseline, campaign, signatures

READ, LIST = "model GET /notes/{id} 2xx", "model GET /notes 2xx"
DROPPED = READ + " /text [read-after-write after PATCH /notes/{id}]"
MUTE = "mute: [{signature: '%s', reason: known}]" % DROPPED


@pytest.fixture
def quick(tmp_path):
    (tmp_path / "quick.yaml").write_text("deadlines: {default: 0.01}")
    return ["--config", tmp_path / "quick.yaml"]


class DropsText(Notes):
    def patch(self, note, sent):
        note.update({**sent, "text": note["text"]})


def test_a_dropped_field_is_not_reported_again_after_a_race(quick):
    result = campaign(DropsText, *quick, "--races", 1, "--steps", 8, examples=15)
    assert signatures(result) == {DROPPED}
    assert any(each.startswith("race") for each in result.findings[0]["symptoms"])


@pytest.mark.parametrize("by", ["baseline", "settings"])
def test_muting_a_finding_mutes_its_symptoms(quick, tmp_path, by):
    (tmp_path / "mute.yaml").write_text(MUTE)
    muting = {"baseline": baseline(tmp_path, DROPPED),
              "settings": ["--config", tmp_path / "mute.yaml"]}[by]
    result = campaign(DropsText, *quick, *muting, "--races", 1, "--steps", 8, examples=10)
    assert result.status == 0 and result.report["baseline"]["muted"][0]["symptoms"]


def test_a_second_bug_in_the_same_field_is_a_second_finding(quick):
    class AndTheListGarbles(DropsText):
        def page(self, rows, offset, limit):
            garbled = {key: {**note, "text": note["text"].replace("7", "8")}
                       for key, note in rows.items()}
            return super().page(garbled, offset, limit)

    assert signatures(campaign(AndTheListGarbles, *quick, examples=15)) == {
        DROPPED, LIST + " /changed [list-agrees-with-reads of text]"}


def test_a_second_bug_in_the_same_operation_is_a_second_finding(quick):
    class AndClearsTheTag(DropsText):
        def patch(self, note, sent):
            super().patch(note, {"tag": "", **sent})

    assert signatures(campaign(AndClearsTheTag, *quick, examples=12)) == {
        DROPPED,
        READ + " /changed [write-changes-only-what-it-names of tag after PATCH /notes/{id}]"}


def test_a_row_that_breaks_every_read_of_it_is_one_finding():
    class Poisoned(Notes):
        def in_folder(self, rows, method, parts, query, sent):
            shown = [note for key, note in rows.items() if key in parts or not parts]
            if method == "GET" and any("<" in note["tag"] for note in shown):
                return 500, None
            return super().in_folder(rows, method, parts, query, sent)

    assert len(campaign(Poisoned, "--disposable", examples=15).findings) == 1
