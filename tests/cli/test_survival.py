"""Whatever a server does, the run ends soon with a finding or a clear message."""
import json
import re
import resource
import signal
import ssl
import subprocess

import pytest

import bad_server
import hpt


@pytest.fixture
def impatient(tmp_path):
    (tmp_path / "impatient.yaml").write_text("deadlines: {restart: 0.5, stream: 0.1}")
    return "--config", tmp_path / "impatient.yaml"


@pytest.fixture
def against(tmp_path, impatient):
    def run(server, paths, *args, method="get", media="application/json", **options):
        answer = {"content": {media: {"schema": {"type": "object"}}}}
        operations = {"/" + path: {method: {"responses": {"200": answer}}}
                      for path in paths.split()}
        spec = tmp_path / "spec.json"
        spec.write_text(json.dumps({"openapi": "3.0.0", "paths": operations}))
        return hpt.run("stateless", "--spec", spec, "--url", server.url, "--examples", 3,
                       *impatient, *args, **options)
    return run


@pytest.mark.parametrize("path, timeout, status, words", [
    ("hang", 0.1, 1, "timed out"),
    ("drip", 0.1, 1, "timed out"),
    ("reset", 30, 1, "got no usable response"),
    ("cut", 30, 1, "95 bytes remaining"),
    ("endless", 30, 1, "the body is larger than 32 MiB"),
    ("headers", 30, 1, "the headers are larger than 256 KiB"),
    ("bomb", 30, 1, "the body is larger than 32 MiB"),
    ("brackets", 30, 0, "maximum parsing depth"),
    ("utf8", 30, 1, "unable to decode byte 0xff"),
    ("throttle", 30, 3, "a pause of 86400 s"),
])
def test_a_bad_answer_gives_a_finding_or_a_message(against, path, timeout, status, words):
    with bad_server.start() as server:
        result = against(server, path, "--timeout", timeout)
    assert result.status == status and words in result.stdout + result.stderr
    assert len(server.paths) <= 60


@pytest.mark.parametrize("path", ["deep", "large", "markup"])
def test_the_trace_of_an_outlandish_answer_is_small_and_replays(against, path):
    with bad_server.start() as server:
        result = against(server, path)
        assert hpt.run("replay", "--url", server.url, result.traces[0]).status == 1
    assert result.traces[0].stat().st_size < 10000
    assert not set(result.stdout) & set("\x1b\x07\x00")


def test_a_server_that_hangs_on_everything_is_given_up(against):
    with bad_server.start() as server:
        result = against(server, " ".join(f"hang/{i}" for i in range(30)), "--timeout", 0.05)
    assert "has stopped answering" in result.stdout and len(set(server.paths)) == 5


def test_a_write_is_never_sent_again_unseen(against):
    with bad_server.start() as server:
        result = against(server, "stale/a stale/b", "--disposable", method="post")
    assert result.report["requests"] == len(server.paths) > 2
    assert "lost its connection" in result.stdout


@pytest.mark.parametrize("kind, checks", [
    ("events", []), ("flood", []), ("lines", []), ("watch", []), ("log", []),
    ("garbled", ["schema"]), ("unfinished", ["timeout"]),
])
def test_a_stream_that_stays_open_is_judged_on_what_came(against, kind, checks):
    with bad_server.start() as server:
        result = against(server, "open/" + kind, "--timeout", 0.5,
                         media=bad_server.STREAMS[kind][0])
    assert [finding["check"] for finding in result.findings] == checks
    assert checks or "GET /open/" + kind in hpt.named(result, "passed")


def test_the_secrets_in_an_error_page_reach_no_output(against):
    with bad_server.start() as server:
        result = against(server, "leak", "--verbose")
    written = "".join(path.read_text() for path in result.out.rglob("*") if path.is_file())
    assert "DB_PASSWORD=[secret] [secret]" in result.stdout
    assert not re.search("hunter-0002|sid-value", repr(result) + written)


def test_a_redirect_is_not_followed(against):
    with bad_server.start() as other, bad_server.start(elsewhere=other.url + "/fine") as server:
        result = against(server, "redirect")
    assert "302" in result.stdout and other.paths == []


def test_a_server_that_dies_ends_the_run_with_a_report(against):
    with bad_server.start() as server:
        result = against(server, "fine die fine/again")
    [finding] = result.findings
    assert result.status == 1 and (finding["check"], finding["operation"]) == ("crash", "GET /die")
    assert result.traces[0].exists() and "may have crashed" in result.stdout


def test_a_stack_that_dies_in_mid_campaign_leaves_the_steps_that_came_before(tmp_path, impatient):
    with impatient[1].open("a") as settings:
        settings.write("\nlearn: false")
    with hpt.sandbox() as env:
        process = subprocess.Popen(
            [hpt.PROGRAM, "campaign", "--machine", "query-configs", "--profile", "thorough",
             "--races", "0", "--rate", "20", "--verbose", "--out", tmp_path, *impatient],
            env=hpt.environment(env), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        assert any("/query-configs" in line for line in process.stderr)
    process.communicate(timeout=hpt.TIME_LIMIT)
    report = json.loads((tmp_path / "report.json").read_text())
    [finding] = report["findings"]
    assert process.returncode == 1 and finding["check"] == "crash" and finding["steps"] > 1
    assert report["leaks"] and list(tmp_path.glob("ledger/*.jsonl"))


def test_a_secret_that_the_server_echoes_is_redacted_everywhere(against):
    with bad_server.start() as server:
        result = against(server, "echo", "-H", "Authorization: Bearer hunter2-hunter2", "--verbose")
    written = "".join(path.read_text() for path in result.out.rglob("*") if path.is_file())
    echoed = result.findings[0]["observed"]["body"]["error"]
    assert echoed == "Bearer $HIPPOTHESIS_HEADER_AUTHORIZATION"
    assert "hunter2" not in result.stdout + result.stderr + written


def test_tls_is_verified_and_a_client_certificate_is_sent(against, tmp_path):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test",
                    "-addext", "subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key],
                   check=True, capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=certificate)
    tls.load_cert_chain(certificate, key)
    tls.verify_mode = ssl.CERT_REQUIRED
    with bad_server.start(tls) as server:
        untrusted = against(server, "fine")
        anonymous = against(server, "fine", "--cacert", certificate)
        known = against(server, "fine", "--cacert", certificate, "--cert", certificate,
                        "--key", key)
    assert (untrusted.status, anonymous.status, known.status) == (3, 3, 0)
    assert "certificate" in untrusted.stderr


def test_a_full_disk_is_an_error_and_the_story_is_still_told(tmp_path):
    def no_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    (tmp_path / "report.json").write_text("the last run's")
    done = subprocess.run([hpt.PROGRAM, "campaign", "--sandbox", "--bug", "fork-shares-configs",
                           "--machine", "forks", "--examples", "10", "--out", tmp_path],
                          env=hpt.environment(), preexec_fn=no_room, capture_output=True, text=True,
                          timeout=hpt.TIME_LIMIT)
    assert done.returncode == 2 and "report.json" in done.stderr and "= fork(" in done.stdout
    assert (tmp_path / "report.json").read_text() == "the last run's"
