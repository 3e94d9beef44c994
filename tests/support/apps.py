"""The services of tests/interop as tests see them. tests/conftest.py has a fixture for each.

Each knows the account "acme" and its index "shop".
"""
import contextlib
import http.cookies
import json
import subprocess
import sys

import hpt

INTEROP = hpt.SOURCE / "tests/interop"


class App:
    """
    url       where it listens
    env       the variables that make it stand as its Marqo service, for hpt.run(env=...)
    headers   a working credential; header_args is the same as -H options
    spec      the URL of its own OpenAPI document, if it has one
    """

    def __init__(self, url, folder):
        self.url = url
        self.folder = folder

    @classmethod
    @contextlib.contextmanager
    def start(cls, folder, *args):
        """`folder` is an empty one, for the request log."""
        log = folder / "requests.jsonl"
        log.touch()
        with hpt.server(*cls.command, "{port}", *args, env={"REQUEST_LOG": log},
                        cwd=INTEROP) as url:
            yield cls(url, folder)

    @property
    def env(self):
        variables = {f"{self.service}_URL": self.url, "SYSTEM_ACCOUNT_ID": "acme",
                     "INDEX_NAME": "shop", **self.credentials}
        return {f"HIPPOTHESIS_{name}": value for name, value in variables.items()}

    @property
    def header_args(self):
        return [word for name, value in self.headers.items() for word in ("-H", f"{name}: {value}")]

    def request(self, method, path, body=None):
        """One request with a working credential."""
        return hpt.request(method, self.url + path, body, self.headers)

    def log(self):
        """Every request so far: time, method, path, query, headers (in lower case) and status."""
        lines = (self.folder / "requests.jsonl").read_bytes().splitlines()
        return [json.loads(line) for line in lines]


class FastApi(App):
    command = [sys.executable, "fastapi_app.py"]
    service = "ADMIN_LAMBDA"
    credentials = {"ADMIN_TOKEN": "fastapi-test-token"}
    headers = {"Authorization": "Bearer fastapi-test-token"}

    @property
    def spec(self):
        return self.url + "/openapi.json"


class Django(App):
    command = [sys.executable, "-m", "django_app"]
    service = "CONTROLLER"
    credentials = {"CONTROLLER_EMAIL": "robot@acme.invalid", "API_KEY": "django-test-key",
                   "CONTROLLER_PASSWORD": "django-test-password"}
    _session = None

    @property
    def spec(self):
        return self.url + "/api/schema/"

    @property
    def headers(self):
        """Signs in on first use."""
        self._session = self._session or self.sign_in()
        return {**self._session, "X-Api-Key": self.credentials["API_KEY"]}

    def sign_in(self):
        """The Cookie and X-CSRFToken headers of a new session."""
        login = {"email": self.credentials["CONTROLLER_EMAIL"],
                 "password": self.credentials["CONTROLLER_PASSWORD"]}
        anonymous = session_headers(hpt.request("GET", self.url + "/api/account/csrf"))
        return session_headers(
            hpt.request("POST", self.url + "/api/account/signin", login, anonymous))

    def expire_sessions(self, after=0):
        """Every session expires, once, when `after` more requests have been answered."""
        assert hpt.request("POST", f"{self.url}/test/expire-sessions?after={after}").status == 204


class OAuth(App):
    """Teams and notes behind django-oauth-toolkit. Start it with the seconds that a token lasts."""
    command = [sys.executable, "oauth_app.py"]


class Hono(App):
    command = ["node", "hono_app/server.js"]
    service = "SEARCH_PROXY"
    credentials = {"API_KEY": "hono-test-key"}
    headers = {"X-API-Key": "hono-test-key"}
    capture, captured = INTEROP / "hono_app/capture.har", "127.0.0.1:8787"

    @property
    def har(self):
        """The capture that scripts/record-capture made, as if it had been of this server."""
        path = self.folder / "capture.har"
        path.write_text(self.capture.read_text().replace(f"http://{self.captured}", self.url))
        return path

    @property
    def routes(self):
        """A CSV file with the route table that the app prints."""
        table = self.folder / "routes.csv"
        table.write_bytes(subprocess.check_output([*self.command, "--routes"], cwd=INTEROP))
        return table

    def throttle(self, after=0):
        """When `after` more requests have been answered, all get 429 for one second."""
        assert hpt.request("POST", f"{self.url}/test/throttle?after={after}").status == 204


def session_headers(response):
    """What a browser would send back to Django after this response."""
    jar = http.cookies.SimpleCookie()
    for header in response.headers.get_all("Set-Cookie"):
        jar.load(header)
    return {"Cookie": "; ".join(f"{name}={cookie.value}" for name, cookie in jar.items()),
            "X-CSRFToken": jar["csrftoken"].value}
