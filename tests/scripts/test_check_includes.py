import subprocess

import pytest

import hpt

HEADERS = ["include/hippothesis/machine.h", "src/engine/run/run.h", "src/util/json.h",
           "src/openapi/document/document.h", "src/models/marqo/text.h", "src/sandbox/sandbox.h"]


def check(top, source, include):
    for path, text in [*((header, "") for header in HEADERS), (source, f"\n#include {include}\n")]:
        (top / path).parent.mkdir(parents=True, exist_ok=True)
        (top / path).write_text(text)
    return subprocess.run([hpt.SOURCE / "scripts/check-includes", top], capture_output=True,
                          text=True)


@pytest.mark.parametrize("source, include", [
    ("src/cli/a.c", '"sandbox/sandbox.h"'),
    ("src/sandbox/a.c", '"engine/json.h"'),
    ("src/models/a.c", "<glib.h>"),
    ("examples/shop/a.c", "<hippothesis/machine.h>"),
])
def test_an_include_that_follows_the_direction_passes(tmp_path, source, include):
    done = check(tmp_path, source, include)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("source, include", [
    ("src/engine/a.c", '"schema/document.h"'),
    ("src/engine/a.h", '"../schema/document.h"'),
    ("src/models/a.c", "<engine/json.h>"),
    ("src/machines/inferred/a.c", '"sandbox/sandbox.h"'),
    ("src/sandbox/a.c", '"models/text.h"'),
    ("src/sandbox/a.c", '"engine/run.h"'),
    ("include/hippothesis/a.h", '"engine/run.h"'),
    ("examples/shop/a.c", '"engine/json.h"'),
])
def test_an_include_against_the_direction_fails_with_its_place(tmp_path, source, include):
    done = check(tmp_path, source, include)
    assert done.returncode == 1
    assert done.stderr.startswith(f"{source}:2: includes src/")


def test_a_new_folder_must_be_given_its_place(tmp_path):
    done = check(tmp_path, "src/extras/a.c", "<glib.h>")
    assert done.returncode == 1
    assert "src/extras/a.c: its folder has no entry" in done.stderr
