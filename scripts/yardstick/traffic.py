"""Which operations the server answered with 2xx, from the log of requests that --verbose prints.

report.json will not do: its `succeeded` also counts a refusal that the request aimed at.
"""
import re
from collections import Counter

SUCCESS = re.compile(r"\b([A-Z]+) (http://[^\s?]*)\S*: 2\d\d\b")
PARAMETER = re.compile(r"\{[^}]*\}")


def successes(log: str, url: str, operations: list[str]) -> dict[str, int]:
    """Counts by operation, which is `METHOD /template`. `url` is the base URL."""
    # /flows/count is not a /flows/{id}, so the more literal template is tried first.
    patterns = {each: re.compile("[^/]*".join(map(re.escape, PARAMETER.split(each))))
                for each in sorted(operations, key=lambda each: each.count("{"))}
    counts: Counter[str] = Counter()
    for method, address in SUCCESS.findall(log):
        request = f"{method} {address.removeprefix(url)}"
        for operation, pattern in patterns.items():
            if pattern.fullmatch(request):
                counts[operation] += 1
                break
    return dict(counts)
