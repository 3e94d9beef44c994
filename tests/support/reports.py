"""Reports written by hand. `merge` makes every other file from one, with no server needed."""
import json
import tempfile
from pathlib import Path

import hpt

HOSTILE = ('=1+1"\'></code></pre></script>]]><img src=http://hostile.invalid/x onerror=alert(1)>'
           '&amp; <!channel> \\ {/seed} %s%n \x01\x1b[2J\u202e\uffff é😀\n\n# [a](b) ```')

QUICK_CAMPAIGN = ["campaign", "--sandbox", "--bug", "write-key-is-stored-as-admin", "--machine",
                  "api-keys", "--examples", 3, "--races", 0]


def finding(signature="model GET /a 2xx", steps=1, **fields):
    return {"signature": signature, "check": "model", "operation": "GET /a", "service": "api",
            "message": "it is wrong", "machine": "things", "steps": steps, "first_steps": steps,
            "reproduced": [3, 3], "story": [{"text": "read()", "service": "api"}] * steps, **fields}


def question(cause="rounds", steps=1, **fields):
    return finding(f"question {cause}", steps, **{
        "question": cause, "message": "it rounds numbers", "count": 1,
        "cases": ["a.price: wrote 0.125, read 0.13"], "accept": "a:\n  rounds: [price]\n",
        "reject": "a:\n  exact: [price]\n", **fields})


def operation(name="GET /a", status="passed", **fields):
    return {"operation": name, "service": "api", "family": "things", "requests": 4, "succeeded": 4,
            "mean_ms": 2.5, "slowest_ms": 7, "status": status, **fields}


def report(**fields):
    return {"format": 1, "command": "stateless", "target": "staging", "seed": 1, "requests": 4,
            "seconds": 0.5, "operations": [operation()], "findings": [], **fields}


def hostile():
    """A report with HOSTILE wherever text can come from a server, a document or a user."""
    names = dict.fromkeys(["operation", "service", "family", "reason"], HOSTILE)
    texts = dict.fromkeys(["signature", "check", "message", "machine", "path", "location"], HOSTILE)
    exchange = {**dict.fromkeys(["method", "path", "user", "response_text"], HOSTILE),
                "headers": {HOSTILE: HOSTILE}, "body": [HOSTILE], "status": 200}
    story = [{"text": HOSTILE, "service": HOSTILE, "branch": branch, "exchanges": [exchange]}
             for branch in (0, 1, 2)]
    rules = [{"rule": HOSTILE, "ran": 0, "succeeded": 0, "status": "skipped", "reason": HOSTILE}]
    return report(
        target=HOSTILE, operations=[operation(status="failed", **names)],
        machines=[{"machine": HOSTILE, "runs": 1, "steps": 1, "rules": rules}],
        findings=[finding(**names, **texts, story=story, requests=[HOSTILE], script=HOSTILE,
                          expected={HOSTILE: [1]}, observed={HOSTILE: [HOSTILE]})],
        questions=[question(HOSTILE, message=HOSTILE, cases=[HOSTILE], shows=HOSTILE, story=story,
                            accept="a: '</pre><img src=x onerror=alert(1)>\u202e'\n",
                            reject=json.dumps({HOSTILE: HOSTILE}))],
        warnings=[{"message": HOSTILE, "count": 1}], leaks=[HOSTILE], untested=HOSTILE)


def save(folder, content):
    folder.mkdir(exist_ok=True)
    (folder / "report.json").write_text(json.dumps(content))
    return folder


def publish(content, *args, env=None):
    with tempfile.TemporaryDirectory() as folder:
        return hpt.run("merge", save(Path(folder), content), *args, env=env)
