"""usage: fake_tester.py FAULT COMMAND [OPTION]...

A tester of /tags with one fault, or "none", to show that the oracle notices it.
"""
import http.client
import json
import os
import sys
from pathlib import Path
from urllib.parse import urlsplit

fault, command = sys.argv[1:3]
out = Path(sys.argv[sys.argv.index("--out") + 1])
server = http.client.HTTPConnection(urlsplit(sys.argv[sys.argv.index("--url") + 1]).netloc)


def send(method, path, body=None):
    server.request(method, path, body and json.dumps(body))
    return json.loads(server.getresponse().read() or "null")


def campaign():
    """Returns its leaks."""
    made = send("POST", "/tags", {"name": "hpt-fake"})
    path = f"/tags/{made['id']}"
    if fault == "changes":
        send("PATCH", "/tags/1", {"rank": 1})
    if fault != "hides":
        send("DELETE", path)
    if fault == "crashes":
        os._exit(99)
    return [f"DELETE {path}"] if fault == "invents" else []


def sweep():
    for row in send("GET", "/tags"):
        if row["name"] == "hpt-fake":
            send("DELETE", f"/tags/{row['id']}")
    if fault == "trusts-its-id":
        send("DELETE", "/tags/4")


out.mkdir(exist_ok=True)
if command == "sweep":
    sweep()
else:
    leaks = campaign() if command == "campaign" else []
    (out / "report.json").write_text(json.dumps({"leaks": leaks}))
