"""What `stateless` and `audit` create on a Marqo stack and ask of it. The sandbox runs apart."""
import collections
import json
import re
import signal
import subprocess

import pytest

import hpt
from relay import page, relayed

COMMANDS = ["stateless", "audit"]
CREATES = "^create_(store_|legacy_)?index$"
SIZED = "^(create_index|create_legacy_index|modify_index)$"
OVER_BUDGET = "it needs a billed resource, and --max-creates is used up"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_operation_is_reached_with_five_indexes_that_are_foretold_and_deleted(command):
    with hpt.sandbox() as env:
        result = hpt.run(command, "--examples", 2, "--workers", 3, env=env)
        bill = page(env, "creations")
        assert page(env, "leftovers") == []
    assert result.status == 0 and len(hpt.named(result, "passed")) >= 92
    assert (bill["indexes"], result.report["creations"], bill["asked_larger"]) == (5, 5, 0)
    assert result.stdout.startswith("This run creates at most 6 indexes")


def test_creations_wait_side_by_side():
    with hpt.sandbox("--dialect", "creation-seconds=1") as env:
        assert hpt.run("stateless", "--include", CREATES, env=env).status == 0
        assert page(env, "creations")["most_at_once"] > 1


@pytest.mark.parametrize("command", COMMANDS)
def test_a_short_budget_goes_to_the_index_that_others_need(command):
    with hpt.sandbox() as env:
        result = hpt.run(command, "--max-creates", 1, "--examples", 1, "--include", CREATES,
                         "--include", "^(save_profile|get_fork)$", env=env)
        assert page(env, "creations")["indexes"] == 1
    assert list(hpt.named(result, "skipped").values()) == [OVER_BUDGET] * 3
    assert len(hpt.named(result, "passed")) == 2


@pytest.mark.parametrize("command", COMMANDS)
def test_a_dry_run_only_reads_and_says_what_it_would_create(command):
    with hpt.sandbox() as env:
        result = hpt.run(command, "--dry-run", "--verbose", env=env)
    assert result.status == 0 and "at most 6 indexes" in result.stdout
    assert not re.search("POST|PUT|PATCH|DELETE", result.stderr) and not result.out.exists()


def test_shared_indexes_are_deleted_after_an_interrupt(tmp_path):
    command = [hpt.PROGRAM, "stateless", "--include", "^cutover_fork$", "--examples", 10 ** 8,
               "--verbose", "--out", tmp_path]
    with hpt.sandbox() as env, hpt.child(command, env=hpt.environment(env), encoding="utf-8",
                                         stderr=subprocess.PIPE) as process:
        assert any("/rollback" in line for line in process.stderr)
        assert len(page(env, "leftovers")) == 2
        (ledger,) = tmp_path.glob("ledger/*")
        assert ledger.read_text().count('"delete_index"') == 2
        process.send_signal(signal.SIGINT)
        process.communicate(timeout=hpt.TIME_LIMIT)
        assert (process.returncode, page(env, "leftovers")) == (130, [])


def test_a_service_that_accepts_anything_is_never_asked_for_more_than_the_smallest_size():
    with hpt.sandbox("--validation", "off", "--dialect", "default-size=larger") as env:
        result = hpt.run("audit", "--disposable", "--include", SIZED, "--max-creates", 12, env=env)
        bill = page(env, "creations")
        assert page(env, "leftovers") == []
    assert result.findings and bill["larger"] == 0 and bill["indexes"] <= 24


@pytest.mark.parametrize("flags, larger", [([], 0), (["--allow-expensive"], 1)])
def test_a_trace_gets_a_larger_size_only_with_permission(tmp_path, flags, larger):
    trace = tmp_path / "trace.json"
    trace.write_text(json.dumps({"format": 1, "machine": "stateless modify_index", "steps": [
        {"rule": "modify_index", "args": {"body": {"numberOfInferences": 2}}}]}))
    with hpt.sandbox("--dialect", "modify=whole") as env:
        result = hpt.run("replay", trace, *flags, env=env)
        assert (page(env, "creations")["asked_larger"], page(env, "leftovers")) == (larger, [])
    assert result.status == 0 and len(result.report["warnings"]) == 1 - larger


def test_a_failure_that_needs_a_used_index_is_a_warning():
    saves = collections.Counter()

    def spoil_after_the_first(path, _, shown):
        index = path.split("/profiles/")[0]
        saves[index] += 1
        if saves[index] > 1:
            shown["profile_id"] = "other"

    with hpt.sandbox() as stack, relayed(stack, "ADMIN_LAMBDA", spoil_after_the_first) as env:
        result = hpt.run("stateless", "--include", "^save_profile$", "--examples", 2, env=env)
        assert page(env, "leftovers") == []
    assert (result.status, result.report["shrink_creations"]) == (0, 1)
    assert "did not happen on a new one" in result.report["warnings"][0]["message"]


def test_a_finding_on_a_shared_index_shrinks_on_one_fresh_index_and_stands_alone():
    def spoil(_, __, shown):
        shown["profile_id"] = "other"

    with hpt.sandbox() as stack, relayed(stack, "ADMIN_LAMBDA", spoil) as env:
        result = hpt.run("stateless", "--include", "^save_profile$", env=env)
        assert (page(env, "creations")["indexes"], page(env, "leftovers")) == (2, [])
        assert hpt.run("replay", *result.traces, env=env).status == 1
        assert '"profile_id": "other"' in hpt.paste(result.stdout, env)
    assert [each["reproduced"] for each in result.findings] == [[6, 6]]


OTHER_BEHAVIOUR = ",".join("""
    settings-record=stores default-size=larger modify=whole first-settings=defaults collapses=yes
    repeated-set-up=refused settings-update=merges duplicate-config=replaces config-update=merges
    config-order=newest-first default-quote-mode=no_quotes last-page=may-be-empty cache-seconds=30
    duplicate-write-target=refused fork-aliases=listed fork-copies-settings=no import-flags=ignored
    forks-of-deleted=kept import-configs=added trigger-spelling=exact""".split())


@pytest.mark.parametrize("command", COMMANDS)
def test_a_stack_that_differs_from_the_catalogs_assumptions_refuses_no_more(command):
    with hpt.sandbox("--dialect", OTHER_BEHAVIOUR) as env:
        result = hpt.run(command, "--examples", 6, env=env)
    assert result.status == 0 and len(hpt.named(result, "passed")) >= 92
    assert not [each for each in result.report["operations"]
                if "/aliases/" in each["operation"] and each["reached"] < each["examples"]]


def test_a_cached_miss_does_not_hide_a_document_that_search_comes_to_find(tmp_path):
    asked = {}

    def miss_at_first_and_cache(path, sent, shown):
        if path.endswith("/search"):
            shown["hits"] = asked.setdefault(json.dumps(sent), shown["hits"] if asked else [])

    (tmp_path / "hippothesis.yaml").write_text("deadlines: {proxy: 5}")
    with hpt.sandbox() as stack, relayed(stack, "SEARCH_PROXY", miss_at_first_and_cache) as env:
        result = hpt.run("stateless", "--include", "^add_documents$", "--examples", 1, env=env,
                         cwd=tmp_path)
    assert result.status == 0 and len(asked) == 2


def bodies_sent(*args, **variables):
    """The JSON bodies that search_proxy got, by the last segment of their path."""
    bodies = collections.defaultdict(list)
    with hpt.sandbox() as stack, relayed(
            stack, "SEARCH_PROXY",
            lambda path, sent, _: bodies[path.split("/")[-1]].append(sent)) as env:
        assert hpt.run(*args, env={**env, **variables}).report["warnings"] == []
    return bodies


def test_searches_and_documents_keep_to_what_marqo_demands():
    bodies = bodies_sent("stateless",
                         "--include", "^((composite_)?search|(add|patch)_documents)$")
    searches = bodies["search"] + [each for body in bodies["composite"] for each in body["queries"]]
    assert len(searches) > 20
    assert all("q" in each and "collapseFields" not in each for each in searches)
    batches = [body["documents"] for body in bodies["documents"] if "documents" in body]
    patches = [batch for batch in batches if "parentProductId" not in batch[0]]
    assert len(patches) == 10 and max(map(len, patches)) > 1
    assert all(len({each["_id"] for each in batch}) == len(batch) for batch in patches)
    assert all(each["parentProductId"] == each["_id"]
               for batch in batches if batch not in patches for each in batch)


@pytest.mark.parametrize("source", ["setting", "values"])
def test_every_image_is_the_users(tmp_path, source):
    (tmp_path / "values.csv").write_text("variantImageUrl\nhttps://values.test/a.png\n")
    bodies = bodies_sent("stateless",
                         "--include", "^(reverse_image_search|(add|patch)_documents)$",
                         *(["--values", tmp_path / "values.csv"] if source == "values" else []),
                         HIPPOTHESIS_IMAGE_URL="https://setting.test/a.png")
    images = [body["q"] for body in bodies["reverse-image-search"]] + [
        each["variantImageUrl"] for body in bodies["documents"]
        for each in body.get("documents", []) if "variantImageUrl" in each]
    assert len(images) > 20 and set(images) == {f"https://{source}.test/a.png"}


def test_documents_that_a_negative_test_adds_have_the_users_image_too():
    bodies = bodies_sent("audit", "--disposable", "--include", "^add_documents$",
                         HIPPOTHESIS_IMAGE_URL="https://setting.test/a.png")
    (too_many,) = [body["documents"] for body in bodies["documents"]
                   if isinstance(body, dict) and isinstance(body.get("documents"), list)
                   and len(body["documents"]) > 128]
    assert {each["variantImageUrl"] for each in too_many} == {"https://setting.test/a.png"}


@pytest.mark.parametrize("seed", range(1, 6))
def test_an_input_that_a_check_compares_is_sent_whatever_the_seed(seed):
    result = hpt.run("stateless", "--sandbox", "--include", "^get_index_analytics$", "--seed", seed,
                     "--verbose")
    assert result.stderr.count("days=") >= 5
