import contextlib

import pytest

import tags_service


@pytest.fixture
def stack_of(tmp_path):
    """Serves a kind of Tags. The test fails if other people's rows have changed by its end."""
    with contextlib.ExitStack() as servers:
        yield lambda kind: servers.enter_context(tags_service.serve(kind, tmp_path))
