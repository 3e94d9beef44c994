"""A plain HTTP client for seeding and listing. It shares nothing with the program under test."""
import itertools
import json
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any

PAGE = 50  # the most that Gitea gives

Row = dict[str, Any]


class ApiError(Exception):
    pass


def segment(value: object) -> str:
    return urllib.parse.quote(str(value), safe="")


def pages(fetch: Callable[[int], Any]) -> Iterator[Row]:
    """The rows of fetch(offset), up to the first page that is not full."""
    for offset in itertools.count(0, PAGE):
        rows = fetch(offset)
        yield from rows
        if len(rows) != PAGE:
            return


@dataclass(frozen=True)
class Api:
    url: str
    credential: str  # "Name: value", or empty
    other_user: str = ""  # the same for a second account

    def send(self, method: str, path: str, body: object = None) -> Any:
        headers = {"Accept": "application/json", "Content-Type": "application/json"}
        if self.credential:
            name, value = self.credential.split(": ", 1)
            headers[name] = value
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with direct.open(request, timeout=60) as response:
                return json.loads(response.read() or "null")
        except (OSError, HTTPException, ValueError) as error:
            raise ApiError(f"{method} {path}: {error}") from error

    def get(self, path: str) -> Any:
        return self.send("GET", path)

    def post(self, path: str, body: object = None) -> Any:
        return self.send("POST", path, body)
