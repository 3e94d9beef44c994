"""The settings' mutes: a pattern, a reason and a last day."""
import datetime

import pytest

import hpt
from notes_service import Notes, campaign, replay, signatures

SIGNATURE = "model GET /notes/{id} 2xx /text [read-after-write after PUT /notes/{id}]"
TODAY = datetime.datetime.now(datetime.timezone.utc).date()
DAY = datetime.timedelta(days=1)


class DropsText(Notes):
    def put(self, note, sent):
        note.update({**sent, "text": note["text"]})


def config(tmp_path, text, name="settings.yaml"):
    (tmp_path / name).write_text("deadlines: {default: 0.01}\n" + text)
    return ["--config", tmp_path / name]


def mute(pattern="* /text", until=TODAY + DAY, reason="see <ticket> 7"):
    return f"mute:\n- signature: '{pattern}'\n  reason: {reason}\n  until: {until}\n"


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    found = campaign(DropsText, "--fail-fast", *config(tmp_path_factory.mktemp("mutes"), ""))
    assert signatures(found) == {SIGNATURE}
    return found.traces[0]


def test_a_mute_passes_a_campaign_and_its_reason_is_in_every_report(tmp_path):
    result = campaign(DropsText, *config(tmp_path, mute()), examples=3)
    assert (result.status, result.findings) == (0, [])
    assert {each["mute"]["reason"] for each in result.report["baseline"]["muted"]} == {
        "see <ticket> 7"}
    assert f"* /text, until {TODAY + DAY}: see <ticket> 7" in result.stdout
    assert "see &lt;ticket&gt; 7" in (result.out / "report.html").read_text()


@pytest.mark.parametrize("text", [
    mute(SIGNATURE), mute("model ??? /notes/*"), mute("*[read-after-write*"),
    "mutes: [{pattern: '*', reason: later, expires: 2999-01-01T00:00:00Z}]",
    "mute: [{signature: '*', reason: for good}]"])
def test_a_pattern_fits_the_signature_or_its_stem(trace, tmp_path, text):
    result = replay(DropsText, trace, *config(tmp_path, text))
    assert result.status == 0 and result.report["baseline"]["mutes"][0]["count"] == 1


def test_an_expired_mute_mutes_nothing_and_says_so(trace, tmp_path):
    result = replay(DropsText, trace, *config(tmp_path, mute(until=TODAY - DAY)))
    assert result.status == 1 and f"expired on {TODAY - DAY}" in result.stdout
    assert result.report["baseline"]["mutes"][0]["expired"]


def test_a_mute_that_matched_nothing_is_mentioned(trace, tmp_path):
    result = replay(DropsText, trace, *config(tmp_path, mute("* /tag")))
    assert result.status == 1 and 'the mute of "* /tag" matched nothing' in result.stdout


@pytest.mark.parametrize("later, status", [
    (mute("* /tag"), 0), (mute(until=TODAY - DAY), 1), ("mute: []", 1), ("mute:", 0)])
def test_a_later_file_adds_its_mutes_and_wins_for_one_pattern(trace, tmp_path, later, status):
    files = [*config(tmp_path, mute()), *config(tmp_path, later, "later.yaml")]
    assert replay(DropsText, trace, *files).status == status


@pytest.mark.parametrize("text, message", [
    (mute(until="2027-02-30"), 'line 5: mute: item 1: "until" must be a date'),
    (mute(until="soon"), 'line 5: mute: item 1: "until" must be a date'),
    (mute(reason="' '"), 'line 4: mute: item 1: "reason" is empty'),
    (mute() + "- signature: x\n", 'line 6: mute: item 2: "reason" is missing'),
    (mute() + "- reason: x\n", 'line 6: mute: item 2: "signature" is missing'),
    (mute() + "  pattern: x\n", 'line 6: mute: item 1: "pattern" gives the signature a second'),
    (mute() + "  ends: x\n", 'line 6: mute: item 1: unknown key "ends"; the keys are signature,'),
    ("mute:\n- model *\n", "line 3: mute: item 1: it is a string; write it as {signature"),
    ("mute: everything\n", "line 2: mute: it must be a list")])
def test_a_bad_mute_is_refused_with_its_line(tmp_path, text, message):
    result = hpt.run("campaign", "--sandbox", *config(tmp_path, text))
    assert result.status == 2 and f"settings.yaml: {message}" in result.stderr
