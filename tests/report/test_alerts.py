"""Alerts, against a local server that gives the replies which Slack documents for a webhook."""
import http.server
import json
import threading
import time

import pytest

import hpt
import reports
from reports import finding, report

SECRET = "/services/T000/B000/s3cr3tT0ken"
FAILING, CLEAN = report(findings=[finding()]), report()


class Webhook(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.times.append(time.monotonic())
        status, headers, text = self.verdict(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(text)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    def verdict(self, body):
        if self.server.replies:
            return self.server.replies.pop(0)
        if self.path != SECRET:
            return 404, {}, "no_service"
        try:
            assert self.headers["Content-Type"] == "application/json"
            text = json.loads(body)["text"]
        except (AssertionError, ValueError, KeyError):
            return 400, {}, "invalid_payload"
        self.server.messages.append(text)
        self.server.headers = self.headers
        return 200, {}, "ok"

    def log_message(self, *args):
        pass


class Slack(http.server.HTTPServer):
    """`replies` are given first; `messages` are those that it accepted."""

    def __init__(self, history):
        super().__init__(("127.0.0.1", 0), Webhook)
        self.replies, self.messages, self.times, self.history = [], [], [], history
        self.env = {"HIPPOTHESIS_SLACK_WEBHOOK_URL": f"http://127.0.0.1:{self.server_port}{SECRET}"}

    def run(self, content, threshold="1/1"):
        return reports.publish(content, "--history", self.history, "--alert-after", threshold,
                               env=self.env)


@pytest.fixture
def slack(tmp_path):
    with Slack(tmp_path / "history.json") as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def warning_of(result):
    """Its one warning, once it is known that no output has the webhook's secret."""
    texts = [path.read_text() for path in result.out.glob("*.*")]
    assert not any("s3cr3t" in text for text in [result.stdout, result.stderr, *texts])
    (warning,) = result.report["warnings"]
    return warning["message"]


def test_a_recurring_signature_is_told_once_and_again_on_recovery(slack):
    counts = []
    for content in [FAILING, CLEAN, FAILING, FAILING, CLEAN, CLEAN, CLEAN]:
        slack.run(content, "2/3")
        counts.append(len(slack.messages))
    assert counts == [0, 0, 1, 1, 1, 2, 2]
    assert slack.messages == [
        "Hippothesis stateless on staging, seed 1\n"
        "Recurring (in 2 of the last 3 runs): model GET /a 2xx\n    it is wrong",
        "Hippothesis stateless on staging, seed 1\n"
        "Recovered (not in the last 2 runs): model GET /a 2xx"]


def test_a_real_bug_alerts_and_its_fix_recovers_and_no_header_of_the_target_is_sent(slack):
    replay = ["replay", hpt.SOURCE / "tests/compat/trace.json", "--sandbox", "-H", "X-Mine: yes",
              "--history", slack.history, "--alert-after", "1/1", "--label", "nightly"]
    assert hpt.run(*replay, "--bug", "fork-shares-configs", env=slack.env).status == 1
    assert hpt.run(*replay, env=slack.env).status == 0
    assert [text.split(" (")[0] for text in slack.messages] == [
        f"Hippothesis replay on nightly, seed 1\n{word}" for word in ("Recurring", "Recovered")]
    assert "X-Mine" not in slack.headers


@pytest.mark.parametrize("status, headers, text, shown", [
    (400, {}, "invalid_payload", "400 invalid_payload"),
    (403, {}, "action_prohibited", "403 action_prohibited"),
    (404, {}, "channel_not_found", "404 channel_not_found"),
    (410, {}, "channel_is_archived", "410 channel_is_archived"),
    (500, {}, "rollup_error", "500 rollup_error"),
    (429, {"Retry-After": 86400}, "", "429"),
    (302, {"Location": SECRET}, "", "302"),
    (502, {}, f"<p>cannot reach {SECRET}</p>", "502"),
])
def test_a_refused_alert_is_a_warning_and_is_sent_next_time(slack, status, headers, text, shown):
    slack.replies.append((status, headers, text))
    result = slack.run(FAILING)
    assert (result.status, slack.messages) == (1, [])
    assert warning_of(result) == f"cannot alert: HIPPOTHESIS_SLACK_WEBHOOK_URL answered {shown}"
    slack.run(FAILING)
    assert len(slack.messages) == 1


@pytest.mark.parametrize("url, message", [
    (hpt.CLOSED_URL + SECRET, "gave no response"), (SECRET, "must start with"),
    (None, "is not set"),
], ids=["down", "no URL", "unset"])
def test_a_recovery_that_cannot_be_sent_leaves_the_run_green(slack, url, message):
    slack.run(FAILING)
    slack.env["HIPPOTHESIS_SLACK_WEBHOOK_URL"] = url
    result = slack.run(CLEAN)
    assert (result.status, result.report["verdict"]) == (0, "passed")
    assert message in warning_of(result)


def test_a_rate_limit_is_waited_out(slack):
    slack.replies.append((429, {"Retry-After": 1}, "rate_limited"))
    assert slack.run(FAILING).report["warnings"] == []
    assert len(slack.messages) == 1 and slack.times[1] - slack.times[0] >= 1


def test_many_hostile_findings_make_one_short_message_that_mentions_nobody(slack):
    slack.run(report(findings=[finding(f"{i} {reports.HOSTILE}", message=reports.HOSTILE)
                               for i in range(60)]))
    (text,) = slack.messages
    assert len(text) <= 4000 and text.endswith(f"\nand {60 - text.count('Recurring')} more")
    assert "<" not in text and "&lt;!channel&gt;" in text


@pytest.mark.parametrize("text, message", [
    ("{", "history.json: line 1"),
    ('{"format": 2}', "use a newer hippothesis"),
    ('{"format": 1, "signatures": [{}]}', 'signature 1: "signature" is missing'),
])
def test_a_damaged_history_is_a_warning_and_stays_as_it_is(slack, text, message):
    slack.history.write_text(text)
    result = slack.run(CLEAN)
    assert (result.status, slack.history.read_text()) == (0, text)
    assert message in warning_of(result)


@pytest.mark.parametrize("args, message", [(["--history", "h", "--shard", "1/2"], "to `merge`"),
                                           (["--alert-after", "1/2"], "needs --history")])
def test_flags_that_could_never_alert_rightly_are_refused(args, message):
    result = hpt.run("campaign", "--sandbox", *args)
    assert result.status == 2 and message in result.stderr
