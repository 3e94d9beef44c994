"""Starts tests/inference/library_service.

Its document is at /openapi.json, and /_dump has all of its state.
"""
import json
import subprocess

import hpt

COMMAND = ["node", hpt.SOURCE / "tests/inference/library_service/server.js"]


def start(*bugs):
    """A context manager that yields the URL of a fresh service with these bugs on."""
    return hpt.server(*COMMAND, "--port", "{port}", *(f"--bug={name}" for name in bugs))


def bugs():
    """A dictionary for each bug: name, law, steps (of its shortest trace) and description."""
    return json.loads(subprocess.check_output([*COMMAND, "--list-bugs"]))
