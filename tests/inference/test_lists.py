"""Lists that are long, that others write to, or whose total is wrong; and reads that lag."""
import json
import random

import pytest

from notes_service import Notes, campaign, signatures


def warnings(result):
    messages = [each["message"] for each in result.report["warnings"]]
    return [message for message in messages if "missing instances" in message]


def list_rule(result):
    return {each["rule"]: each for each in result.report["machines"][0]["rules"]}["list_note"]


class Long(Notes):
    others = 520


class NewestFirst(Long):
    def page(self, rows, offset, limit):
        return super().page(dict(reversed(rows.items())), offset, limit)


def test_a_list_that_is_too_long_is_told_and_does_not_count():
    result = campaign(Long, "--steps", 4, examples=1)
    assert result.status == 0 and list_rule(result)["status"] == "unreached"
    assert warnings(result) == [
        "GET /notes was not checked for missing instances: it has more pages than a check can "
        "read. Set resources.note.query to a filter that leaves out other people's"]


def test_a_part_of_a_list_that_has_all_our_instances_counts():
    assert list_rule(campaign(NewestFirst, "--steps", 4, examples=1))["succeeded"]


class Busy(Notes):
    """Another client adds or deletes a note before a count, and between it and its page."""

    def __init__(self):
        super().__init__()
        self.random = random.Random(1)

    def churn(self, rows):
        if self.random.random() > 0.5:
            return
        theirs = [key for key, note in rows.items() if note["owner"] == "them"]
        if theirs:
            del rows[theirs[0]]
        else:
            note, old = {**self.new_note(), "owner": "them"}, dict(rows)
            rows.clear()
            rows.update({note["id"]: note, **old})

    def page(self, rows, offset, limit):
        self.churn(rows)
        total = len(rows)
        self.churn(rows)
        return {**super().page(rows, offset, limit), "total": total}


@pytest.mark.parametrize("nested", [False, True])
def test_other_peoples_writes_during_a_walk_are_told_and_are_no_finding(nested):
    result = campaign(type("Kind", (Busy,), {"nested": nested}), examples=5)
    assert result.status == 0 and list_rule(result)["succeeded"]
    assert "others kept changing the list" in warnings(result)[0]


def test_a_declared_next_that_is_never_sent_does_not_end_a_walk_by_offset(tmp_path):
    pages = {"by": "offset", "param": "offset", "size": "limit", "next": "/next", "total": "/total"}
    (tmp_path / "settings.json").write_text(json.dumps({"resources": {"note": {"pages": pages}}}))
    result = campaign(type("Kind", (Notes,), {"others": 7}), "--config", tmp_path / "settings.json",
                      examples=1)
    assert result.status == 0 and list_rule(result)["succeeded"]


def test_a_total_that_is_always_out_of_date_is_no_finding():
    class Overtaken(Notes):
        def page(self, rows, offset, limit):
            passing = [] if offset else [self.new_note()]
            return {"items": passing + list(rows.values()) if passing else [], "total": len(rows)}

    assert campaign(Overtaken, examples=2).status == 0


def test_an_instance_is_judged_in_a_list_that_keeps_changing():
    class Garbles(Busy):
        def page(self, rows, offset, limit):
            first = self.new_note()
            rows = {first["id"]: first, **{key: {**rows[key], "tag": "?"} for key in rows}}
            return Notes.page(self, rows, offset, limit)

    first = campaign(Garbles, "--fail-fast").findings[0]
    assert (first["operation"], first["field"]) == ("GET /notes", "tag")


@pytest.mark.parametrize("nested", [False, True])
def test_a_total_that_is_steadily_wrong_is_found(nested):
    class Miscounts(Notes):
        def page(self, rows, offset, limit):
            return {**super().page(rows, offset, limit), "total": len(rows) + 1}

    Miscounts.nested = nested
    (signature,) = signatures(campaign(Miscounts, "--fail-fast"))
    assert signature.endswith("/notes 2xx /total")


def test_a_read_that_stays_stale_names_the_setting_for_lag():
    class Caches(Notes):
        def read(self, note):
            return vars(self).setdefault(note["id"], dict(note))

    message = campaign(Caches, "--fail-fast").findings[0]["message"]
    assert ". Still wrong after 0." in message
    assert message.endswith("If this service is eventually consistent, set resources.note.lag.")
