"""Which operations the server answered with 2xx, from the log of requests that --verbose prints.

report.json will not do: its `succeeded` also counts a refusal that the request aimed at.
"""
import re

REQUEST = re.compile(r"^\s*\S+ ([A-Z]+) (http://[^\s?]*)\S*: (2\d\d\b)?", re.MULTILINE)
PARAMETER = re.compile(r"\{[^}]*\}")


def successes(log: str, url: str, operations: list[str]) -> list[str | None]:
    """For each request, its operation as `METHOD /template` if it succeeded. `url` is the base."""
    # /flows/count is not a /flows/{id}, so the more literal template is tried first.
    patterns = {each: re.compile("[^/]*".join(map(re.escape, PARAMETER.split(each))))
                for each in sorted(operations, key=lambda each: each.count("{"))}
    return [next((operation for operation, pattern in patterns.items()
                  if success and pattern.fullmatch(f"{method} {address.removeprefix(url)}")), None)
            for method, address, success in REQUEST.findall(log)]


def first_successes(requests: list[str | None]) -> dict[str, int]:
    """By operation, how many of these requests it took until it succeeded."""
    first: dict[str, int] = {}
    for count, operation in enumerate(requests, 1):
        if operation:
            first.setdefault(operation, count)
    return first
