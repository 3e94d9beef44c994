"""The laws' ids: in findings, in `list laws`, and in the settings that switch one off."""
import json
import re

import pytest

import hpt
import library


def campaign(url, *args):
    return hpt.run("campaign", "--spec", url + "/openapi.json", "--url", url, *args)


def settings(tmp_path, text):
    (tmp_path / "settings.yaml").write_text(text)
    return ["--config", tmp_path / "settings.yaml"]


def rules(result):
    return {rule["rule"] for machine in result.report["machines"] for rule in machine["rules"]}


def test_a_finding_names_its_law_wherever_it_is_shown():
    with library.start("duplicate-create-overwrites") as url:
        result = campaign(url, "--machine", "inferred-branch", "--fail-fast", "--seed", 1)
    law = "create-disturbs-nothing"
    assert result.findings[0]["law"] == law
    assert result.findings[0]["signature"].endswith(f" /changed [{law} after POST /branches]")
    assert json.loads(result.traces[0].read_text())["divergence"]["law"] == law
    assert re.search(f"^ +law +{law}$", result.stdout, re.M)
    assert f"law <code>{law}</code>" in (result.out / "report.html").read_text()


def test_a_race_names_the_law_that_it_breaks():
    with library.start("race-duplicate-branch") as url:
        result = campaign(url, "--machine", "inferred-branch", "--fail-fast", "--seed", 1)
    assert result.findings[0]["check"] == "race"
    assert result.findings[0]["law"] == "create-disturbs-nothing"


def test_each_law_that_the_manual_names_is_listed():
    listed = {line.split()[0] for line in hpt.run("list", "laws").stdout.splitlines()}
    manual = (hpt.SOURCE / "docs/campaigns.md").read_text()
    named = set(re.findall(r"`(.+?)`", manual.split("| the laws cover |")[1].split("\n\n")[0]))
    assert named and named <= listed


def test_the_list_says_which_resources_a_law_applies_to(tmp_path):
    def applies_to(*args):
        text = hpt.run("list", "laws", "--spec", url + "/openapi.json", *args).stdout
        return re.search(r"only-through-parent .*\n +applies to: (.*)", text)[1]

    with library.start() as url:
        assert applies_to() == "shelf, book"
        off = settings(tmp_path, "resources: {book: {laws: {only-through-parent: false}}}")
        assert applies_to(*off) == "shelf"


def test_a_law_that_is_off_adds_no_steps_and_the_others_go_on(tmp_path):
    off = settings(tmp_path, "resources: {book: {laws: {only-through-parent: false}}}")
    with library.start("book-under-any-shelf", "summary-cut-short") as url:
        result = campaign(url, "--machine", "inferred-book", "--fail-fast", "--seed", 1, *off)
    assert [finding["law"] for finding in result.findings] == ["read-after-write"]
    assert "read_shelf_elsewhere" in rules(result) and "read_book_elsewhere" not in rules(result)
    carried = json.loads(result.traces[0].read_text())["definition"]["resources"]
    assert carried["book"]["laws"] == {"only-through-parent": False}


@pytest.mark.parametrize("bug, law", [("deleted-member-readable", "deleted-stays-gone"),
                                      ("patch-ignores-false", "read-after-write")])
def test_a_law_that_is_off_raises_no_finding(tmp_path, bug, law):
    options = ["--machine", "inferred-member", "--examples", 12, "--seed", 1, "--fail-fast"]
    with library.start(bug) as url:
        assert campaign(url, *options).findings[0]["law"] == law
        off = settings(tmp_path, "resources: {member: {laws: {%s: false}}}" % law)
        assert campaign(url, *options, *off).status == 0


@pytest.mark.parametrize("laws, complaint", [
    ("{only-parent: false}", 'unknown law "only-parent"; the choices are deleted-stays-gone, '),
    ("{read-after-write: 0}", "read-after-write must be true or false")])
def test_a_wrong_setting_of_a_law_is_refused(tmp_path, laws, complaint):
    with library.start() as url:
        result = campaign(url, *settings(tmp_path, "resources: {book: {laws: %s}}" % laws))
    assert result.status == 2
    assert "resources: book: laws: " + complaint in result.stderr
