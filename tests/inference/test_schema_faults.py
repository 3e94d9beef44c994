"""A response that breaks its schema is a finding of a campaign, and hides no other."""
import pytest

import hpt
from notes_service import Notes, baseline, campaign, replay, serve, signatures, trace_of

CREDIT = "schema GET /notes/{id} 2xx /body/credit"
OWNER = "schema GET /notes/{id} 2xx /body/owner"


class Overdraws(Notes):
    def put(self, note, sent):
        note.update(sent, credit=note["credit"] - 1)


class Ownerless(Notes):
    def new_note(self, **fields):
        return {**super().new_note(**fields), "owner": None}


class Truncates(Notes):
    def read(self, note):
        return {**note, "text": note["text"][:30]}


class AllThree(Overdraws, Ownerless, Truncates):
    pass


@pytest.fixture(scope="module")
def found():
    return campaign(AllThree, examples=12)


def test_a_fault_that_needs_a_sequence_shrinks_past_one_that_every_response_has(found):
    (finding,) = (each for each in found.findings if each["signature"] == CREDIT)
    assert finding["message"] == ("GET /notes/{id} returned credit = -1, but its schema says that "
                                  "it must be at least 0")
    assert (finding["check"], finding["steps"]) == ("schema", 4)
    assert replay(AllThree, trace_of(found, CREDIT)).status == 1
    assert replay(Ownerless, trace_of(found, CREDIT)).status == 0


def test_a_trace_of_a_law_replays_past_faults_against_the_schema(found):
    law = min(each for each in signatures(found) if " 2xx /text [read-after-write" in each)
    assert signatures(replay(AllThree, trace_of(found, law))) == {law}
    assert replay(Ownerless, trace_of(found, law)).status == 0


def test_a_fault_in_every_response_cuts_no_run_short():
    faulty, sound = campaign(Ownerless, examples=1), campaign(Notes, examples=1)
    assert OWNER in signatures(faulty) and sound.status == 0
    assert faulty.report["machines"][0]["steps"] == sound.report["machines"][0]["steps"]


def test_the_rows_of_stateless_mode_mute_a_campaign(tmp_path):
    with serve(Ownerless) as url:
        stateless = hpt.run("stateless", "--spec", url + "/openapi.json", "--url", url,
                            "--examples", 5, "--seed", 1)
    result = campaign(Ownerless, *baseline(tmp_path, *signatures(stateless)), examples=2)
    assert OWNER in signatures(stateless)
    assert OWNER in {each["signature"] for each in result.report["baseline"]["muted"]}
    assert signatures(result) <= {"schema GET /notes 2xx /body/items/*/owner"}


def test_an_invalid_value_of_ours_that_comes_back_is_left_to_the_audit():
    class Lax(Notes):
        took_one = False

        def accepts(self, sent):
            Lax.took_one |= not super().accepts(sent)
            return True

    assert campaign(Lax).status == 0 and Lax.took_one
