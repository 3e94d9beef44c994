"""The tutorial of docs/rules.md: each of the shop's bugs is found and shrunk."""
import contextlib
import re
import sys

import pytest

import hpt

SHOP = hpt.SOURCE / "examples/shop"
SETTINGS = SHOP / "hippothesis.yaml"


@contextlib.contextmanager
def shop(*args):
    with hpt.server(sys.executable, SHOP / "shop.py", "--port", "{port}", *args) as url:
        yield url


def campaign(url, tmp_path, *args):
    # The shop shows each write at once, so there is nothing to wait for.
    (tmp_path / "prompt.yaml").write_text("deadlines: {reads: 0.001}")
    return hpt.run("campaign", "--config", SETTINGS, "--config", tmp_path / "prompt.yaml",
                   "--url", url, "--spec", url + "/openapi.json", *args)


@pytest.mark.parametrize("bug, resource, broken, steps", [
    ("ships-cancelled", "order", "/lifecycle/actions/ship", 6),
    ("oversells", "order", "/always/stock is never negative", 5),
    ("keeps-charge", "order", "/always/the balance is what was ordered", 7),
    ("filter-drops-equal", "order", "/filters/min_total", 4),
    ("shows-any-order", "order", "isolation", 4),
    ("ignores-if-match", "product", "stale-write-is-refused", 4),
])
def test_each_bug_is_found_and_shrunk(tmp_path, bug, resource, broken, steps):
    with shop("--bug", bug) as url:
        result = campaign(url, tmp_path, "--machine", f"inferred-{resource}", "--fail-fast",
                          "--races", 0)
    assert min(each["steps"] for each in result.findings
               if each.get("law", each.get("path")) == broken) <= steps


def test_the_correct_shop_passes(tmp_path):
    with shop() as url:
        result = campaign(url, tmp_path, "--examples", 2)
    assert result.status == 0 and result.report["lifecycles"]


def test_the_settings_are_short_and_the_tutorial_shows_them_as_they_are():
    lines = SETTINGS.read_text().splitlines()
    blocks = re.findall(r"```yaml\n(.*?)```", (hpt.SOURCE / "docs/rules.md").read_text(), re.DOTALL)
    assert len(lines) <= 25 and blocks and set("".join(blocks).splitlines()) <= set(lines)
