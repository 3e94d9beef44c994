"""Fixtures for every end-to-end test. Each test gets a fresh server: see support/apps.py."""
import pytest

import apps


@pytest.fixture
def fastapi_app(tmp_path_factory):
    with apps.FastApi.start(tmp_path_factory.mktemp("fastapi")) as app:
        yield app


@pytest.fixture
def django_app(tmp_path_factory):
    with apps.Django.start(tmp_path_factory.mktemp("django")) as app:
        yield app


@pytest.fixture
def hono_app(tmp_path_factory):
    assert (apps.INTEROP / "hono_app/node_modules").is_dir(), \
        "run scripts/test, or `npm ci` in tests/interop/hono_app"
    with apps.Hono.start(tmp_path_factory.mktemp("hono")) as app:
        yield app
