"""Exports traces, and runs the programs that come of it."""
import subprocess
import sys
import tempfile
from pathlib import Path

import hpt

LANGUAGES = ("sh", "pytest")


def export(trace, language, *options, program=hpt.PROGRAM):
    """The finished process, with the program as its stdout."""
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run([program, "export", trace, "--as", language, *options], cwd=folder,
                              env=hpt.environment(), capture_output=True, encoding="utf-8",
                              timeout=hpt.TIME_LIMIT)


def program_of(trace, language, *options):
    done = export(trace, language, *options)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout


def run(text, env, under_pytest=False):
    """The finished process of an exported program, which has only these variables of ours."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "test_exported.py")
        path.write_text(text, encoding="utf-8")
        command = (["sh"] if text.startswith("#!/bin/sh") else
                   [sys.executable, "-Bm", "pytest", "-q", "-pno:cacheprovider"] if under_pytest
                   else [sys.executable, "-IS"])
        env = {**env, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        return subprocess.run([*command, path], cwd=folder, env=hpt.environment(env),
                              stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8",
                              errors="replace", timeout=hpt.TIME_LIMIT)
