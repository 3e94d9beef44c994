"""Starts tests/inference/library_service, or the fleet_service or wholesale_service beside it.

Each has its document at /openapi.json. The library's /_dump has all of its state.
"""
import json
import subprocess
import sys

import hpt

# The Authorization headers of a service that has users, each in a tenant of their own.
USERS = {"wholesale": ("Bearer alice-token", "Bearer bob-token")}


def command(service):
    if service == "wholesale":
        return [sys.executable, "-BS", hpt.SOURCE / "tests/inference/wholesale_service/server.py"]
    return ["node", hpt.SOURCE / f"tests/inference/{service}_service/server.js"]


def start(*bugs, service="library"):
    """A context manager that yields the URL of a fresh service with these bugs on."""
    return hpt.server(*command(service), "--port", "{port}", *(f"--bug={name}" for name in bugs))


def bugs(service="library"):
    """A dictionary for each bug: name, law, steps (of its shortest trace) and description."""
    return json.loads(subprocess.check_output([*command(service), "--list-bugs"]))
