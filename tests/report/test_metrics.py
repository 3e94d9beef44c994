"""Metrics, against a real Pushgateway and a real Prometheus that the tests start."""
import json
import re
import subprocess
import time
from urllib.parse import urlencode

import pytest

import hpt
import reports
import tools
from reports import finding, report

DASHBOARD = json.loads((hpt.SOURCE / "share/grafana-dashboard.json").read_text())
VARIABLE = "HIPPOTHESIS_PUSHGATEWAY_URL"
LISTEN = ["--web.listen-address=127.0.0.1:{port}", "--log.level=error"]


@pytest.fixture
def gateway():
    with hpt.server(tools.need("prometheus-pushgateway"), *LISTEN, "--persistence.file=") as url:
        yield url


def samples(gateway, name):
    text = hpt.request("GET", gateway + "/metrics").text
    return re.findall(rf"(?m)^hippothesis_{name}{{(.*)}} (\S+)$", text)


def test_the_file_passes_promtool_whatever_its_labels_hold():
    with open(reports.publish(reports.hostile()).out / "metrics.prom") as file:
        subprocess.run([tools.need("promtool"), "check", "metrics"], stdin=file, check=True)


def test_a_push_replaces_its_own_targets_samples_and_no_others(gateway):
    for content in [report(findings=[finding()]), reports.hostile(), report()]:
        result = reports.publish(content, env={VARIABLE: gateway + "/"})
        assert "cannot push" not in result.stdout
    counts = {"staging" in labels: value for labels, value in samples(gateway, "findings")}
    assert counts == {True: "0", False: "1"}
    assert len(samples(gateway, "finding_steps")) == 1


def test_a_shard_leaves_the_push_to_merge(gateway):
    shard = hpt.run("audit", "--include", "get_fork", "--shard", "1/1", env={VARIABLE: gateway})
    assert samples(gateway, "findings") == []
    hpt.run("merge", shard.out, env={VARIABLE: gateway})
    assert len(samples(gateway, "findings")) == 1


@pytest.mark.parametrize("content, status", [(report(), 0), (report(findings=[finding()]), 1)])
def test_a_failed_push_or_step_summary_is_a_warning(tmp_path, content, status):
    url = hpt.CLOSED_URL.replace("//", "//user:s3cr3t@") + "/s3cr3t"
    result = reports.publish(content, env={VARIABLE: url, "GITHUB_STEP_SUMMARY": tmp_path})
    assert result.status == status and "s3cr3t" not in repr(result) + json.dumps(result.report)
    assert [each["message"].split(":")[0] for each in result.report["warnings"]] == [
        "cannot add to GITHUB_STEP_SUMMARY", "cannot push the metrics"]


def query(prometheus, expression, **options):
    for name, value in {"$target": "sandbox", "$command": "campaign"}.items():
        expression = expression.replace(name, value)
    answer = hpt.request(
        "GET", f"{prometheus}/api/v1/query?" + urlencode({"query": expression, **options}))
    assert answer.status in (200, 503), answer.text  # 503 while it starts
    return answer.json["data"]["result"] if answer.status == 200 else []


def test_every_query_of_the_dashboard_has_an_answer(gateway, tmp_path):
    config = tmp_path / "prometheus.yml"
    config.write_text(json.dumps({"scrape_configs": [{
        "job_name": "pushgateway", "honor_labels": True, "scrape_interval": "1s",
        "static_configs": [{"targets": [gateway.removeprefix("http://")]}]}]}))
    with hpt.server(tools.need("prometheus"), *LISTEN, f"--config.file={config}",
                    f"--storage.tsdb.path={tmp_path}/data") as prometheus:
        run = hpt.run(*reports.QUICK_CAMPAIGN, env={VARIABLE: gateway}).report
        deadline = time.monotonic() + hpt.TIME_LIMIT
        while not (scraped := query(prometheus, "timestamp(hippothesis_findings)")):
            assert time.monotonic() < deadline
            time.sleep(0.1)

        # On a busy machine a later scrape may time out, which would make the samples stale.
        answers, moment = {}, scraped[0]["value"][1]
        for panel in DASHBOARD["panels"]:
            for target in panel["targets"]:
                answers[panel["title"]] = found = query(prometheus, target["expr"], time=moment)
                assert found, target["expr"]
                for label in re.findall(r"{{(\w+)}}", target["legendFormat"]):
                    assert label in found[0]["metric"]
        for variable in DASHBOARD["templating"]["list"][1:]:
            series, label = re.fullmatch(r"label_values\((.*), (\w+)\)", variable["query"]).groups()
            assert query(prometheus, series, time=moment)[0]["metric"][label] == run[label]
    assert int(answers["Findings"][0]["value"][1]) == len(run["findings"]) > 0
    assert int(answers["Requests"][0]["value"][1]) == run["requests"]
    assert [each["metric"]["verdict"] for each in answers["Verdict"]] == ["failed"]
