"""--shard and merge."""
import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import hpt
import reports
from reports import finding, operation, report

TRACE = hpt.SOURCE / "tests/compat/trace.json"


def four_ways(*args):
    """The results of the whole run, of four shards run at once, and of their merge."""
    with ThreadPoolExecutor(4) as pool:
        shards = list(pool.map(lambda i: hpt.run(*args, "--shard", f"{i}/4"), (1, 2, 3, 4)))
    return hpt.run(*args), shards, hpt.run("merge", *(shard.out for shard in shards))


def statuses(result):
    return {(each["service"], each["operation"]): each["status"]
            for each in result.report["operations"]}


def test_shards_of_a_campaign_play_the_same_runs_as_the_whole():
    whole, shards, merged = four_ways("campaign", "--sandbox", "--machine", "api-keys", "--machine",
                                      "query-configs", "--examples", 3, "--steps", 4, "--races", 0)
    assert [sum(each["runs"] for each in shard.report["machines"]) for shard in shards] == [
        1, 2, 2, 1]
    assert (merged.status, merged.report["machines"]) == (0, whole.report["machines"])
    assert merged.report["requests"] == sum(shard.report["requests"] for shard in shards)


@pytest.mark.parametrize("command, bug", [("stateless", "stats-count-is-text"),
                                          ("audit", "path-parameter-undeclared")])
def test_shards_split_the_operations_with_no_overlap(command, bug):
    whole, shards, merged = four_ways(command, "--sandbox", "--bug", bug, "--examples", 2,
                                      "--include", "^GET .*(stats|forks|pixel)")
    names = [name for shard in shards for name in statuses(shard)]
    assert sorted(names) == sorted(statuses(whole))
    assert max(len(statuses(shard)) for shard in shards) <= len(names) // 4 + 1
    assert (merged.status, statuses(merged)) == (whole.status, statuses(whole))
    merged_rows, whole_rows = ([{**row, "document": "on another port"}
                                for row in each.report.get("declarations", [])]
                               for each in (merged, whole))
    assert merged_rows == whole_rows
    assert sorted(each["signature"] for each in merged.findings) == sorted(
        each["signature"] for each in whole.findings) != []
    if command == "stateless":
        assert hpt.run("replay", "--sandbox", "--bug", bug, merged.out).status == 1


def test_a_declaration_is_reported_by_one_shard_whichever_has_its_service():
    with ThreadPoolExecutor(3) as pool:
        shards = list(pool.map(
            lambda i: hpt.run("audit", "--sandbox", "--bug", "path-parameter-undeclared",
                              "--include", "^get_fork$", "--examples", 1, "--shard", f"{i}/3"),
            (1, 2, 3)))
    assert [each["check"] for shard in shards for each in shard.findings] == ["declaration"]


def test_shards_split_the_traces(tmp_path):
    for name in "abcde":
        shutil.copy(TRACE, tmp_path / f"{name}.json")
    whole, shards, merged = four_ways("replay", "--sandbox", tmp_path)
    assert [len(shard.report["traces"]) for shard in shards] == [2, 1, 1, 1]
    assert sorted(merged.report["traces"], key=lambda each: each["trace"]) == whole.report["traces"]
    assert (merged.status, merged.report["verdict"]) == (0, "passed")


def with_trace(folder, signature, steps, query=""):
    found = finding(signature, steps, trace="traces/t.json", count=2)
    reports.save(folder, report(findings=[found]))
    (folder / "traces").mkdir()
    (folder / "traces/t.json").write_text(json.dumps({
        "format": 1, "machine": "things", "note": folder.name,
        "steps": [{"rule": "read", "args": {"query": query}}] * steps}))
    return folder


@pytest.mark.parametrize("order", [1, -1])
def test_the_shortest_trace_of_each_signature_is_kept(tmp_path, order):
    folders = [with_trace(tmp_path / "long", "s", 5), with_trace(tmp_path / "wordy", "s", 2, "abc"),
               with_trace(tmp_path / "short", "s", 2), with_trace(tmp_path / "other", "t", 9)]
    merged = hpt.run("merge", *folders[::order])
    kept = {each["signature"]: (each["steps"], each["count"], json.loads(path.read_text())["note"])
            for each, path in zip(merged.findings, merged.traces)}
    assert kept == {"s": (2, 6, "short"), "t": (9, 2, "other")}
    assert len(list(merged.out.glob("traces/*"))) == 2


def test_counts_add_up_and_a_muted_signature_is_gone_only_if_no_part_met_it(tmp_path):
    first = report(operations=[operation(status="unreached", requests=1, succeeded=0, mean_ms=10)],
                   baseline={"muted": [], "gone": ["a", "b"]}, leaks=["x"])
    second = report(baseline={"muted": [{"signature": "a", "count": 1}], "gone": ["b"]}, seconds=9)
    merged = hpt.run("merge", reports.save(tmp_path / "1", first),
                     reports.save(tmp_path / "2", second)).report
    assert merged["operations"] == [operation(requests=5, mean_ms=4)]
    assert (merged["baseline"]["gone"], merged["leaks"], merged["seconds"]) == (["b"], ["x"], 9)


@pytest.mark.parametrize("second, message", [
    (report(shard=[3, 3]), "the report of shard 2/3 is missing"),
    (report(shard=[2, 3], interrupted=True), "was interrupted"),
    (report(shard=[2, 3], untested="it is down"), "it is down"),
])
def test_work_that_was_not_done_is_no_pass(tmp_path, second, message):
    merged = hpt.run("merge", reports.save(tmp_path / "1", report(shard=[1, 3])),
                     reports.save(tmp_path / "2", second))
    assert merged.status == 3 and message in merged.stderr


@pytest.mark.parametrize("content, message", [
    (None, "bad/report.json: No such file"),
    ('{"format": 1, "requests"', "bad/report.json: line 1"),
    ([], "it is not a report"),
    (report(format=2), "use a newer hippothesis"),
    (report(findings=[{"steps": 1}]), "/findings/0/signature must be a string, and is missing"),
    (report(operations=[operation(requests=-1)]), "/operations/0/requests must be a whole number"),
    (report(findings=[finding(trace="traces/lost.json")]), "lost.json: No such file"),
    (report(findings=[finding(trace="../good/report.json")]), "not in a folder beside its report"),
    (report(shard=[1, 2]), "are both shard 1/2"),
    (report(shard=[2, 3]), "their work overlaps"),
])
def test_bad_input_is_refused_and_nothing_is_written(tmp_path, content, message):
    (tmp_path / "bad").mkdir()
    if content is not None:
        (tmp_path / "bad/report.json").write_text(
            content if isinstance(content, str) else json.dumps(content))
    good = reports.save(tmp_path / "good", report(shard=[1, 2]))
    merged = hpt.run("merge", good, tmp_path / "bad")
    assert merged.status == 2 and message in merged.stderr and not merged.out.exists()


def test_a_folder_is_neither_counted_twice_nor_overwritten(tmp_path):
    reports.save(tmp_path, report())
    assert "the same folder" in hpt.run("merge", tmp_path, tmp_path / "report.json").stderr
    assert "would be overwritten" in hpt.run("merge", tmp_path, "--out", tmp_path).stderr


@pytest.mark.parametrize("value", ["0/4", "5/4", "1", "1/0", "a/b", "-1/4", "1/2/3", ""])
def test_a_shard_that_does_not_exist_is_refused(value):
    result = hpt.run("campaign", "--sandbox", "--shard", value)
    assert result.status == 2 and "with 1 <= I <= N" in result.stderr
