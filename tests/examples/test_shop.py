"""The tutorial of docs/your-rules.md: each of the shop's bugs is found and shrunk."""
import contextlib
import re
import sys

import pytest

import hpt

SHOP = hpt.SOURCE / "examples/shop"
SETTINGS = SHOP / "hippothesis.yaml"
# Three creates, and at most two orders with a read and a write each. Runs have 20 to 100 steps.
MOST_STEPS = 8


@contextlib.contextmanager
def shop(*args):
    with hpt.server(sys.executable, SHOP / "shop.py", "--port", "{port}", *args) as url:
        yield url


def campaign(url, tmp_path, *args):
    # The shop shows each write at once, so there is nothing to wait for.
    (tmp_path / "prompt.yaml").write_text("deadlines: {reads: 0.001}")
    return hpt.run("campaign", "--config", SETTINGS, "--config", tmp_path / "prompt.yaml",
                   "--url", url, "--spec", url + "/openapi.json", *args)


@pytest.mark.parametrize("bug, resource, broken", [
    ("ships-cancelled", "order", "/lifecycle/actions/ship"),
    ("oversells", "order", "/always/stock is never negative"),
    ("keeps-charge", "order", "/always/the balance is what was ordered"),
    ("filter-drops-equal", "order", "/filters/min_total"),
    ("shows-any-order", "order", "isolation"),
    ("ignores-if-match", "product", "stale-write-is-refused"),
])
def test_each_bug_is_found_and_shrunk(tmp_path, bug, resource, broken):
    with shop("--bug", bug) as url:
        result = campaign(url, tmp_path, "--machine", f"inferred-{resource}", "--fail-fast",
                          "--races", 0)
    assert min(each["steps"] for each in result.findings
               if each.get("law", each.get("path")) == broken) <= MOST_STEPS


def test_the_correct_shop_passes(tmp_path):
    with shop() as url:
        result = campaign(url, tmp_path, "--examples", 2)
    assert result.status == 0 and result.report["lifecycles"]


def test_the_settings_are_short_and_the_tutorial_shows_them_as_they_are():
    lines = SETTINGS.read_text().splitlines()
    tutorial = (hpt.SOURCE / "docs/your-rules.md").read_text()
    blocks = re.findall(r"```yaml\n(.*?)```", tutorial, re.DOTALL)
    assert len(lines) <= 25 and blocks and set("".join(blocks).splitlines()) <= set(lines)
