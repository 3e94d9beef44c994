"""Programs too heavy to ask of everyone who runs the tests. .ci/run installs them all."""
import os
import shutil

import pytest


def need(name):
    """The program's path. Without it the test is skipped, or fails if CI=true."""
    path = shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not installed")
    return path
