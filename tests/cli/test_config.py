"""--config, given more than once."""
import json

import hpt
import reports


def write(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(content))
    return path


def test_the_later_file_wins_and_each_has_its_own_folder(tmp_path):
    paths = {f"/{name}": {"get": {"responses": {"200": {"description": "ok"}}}}
             for name in ("apples", "pears")}
    write(tmp_path / "a/api.json",
          {"openapi": "3.0.3", "info": {"title": "t", "version": "1"}, "paths": paths})
    first = write(tmp_path / "a/first.yaml", {"spec": "api.json", "include": ["apples"]})
    second = write(tmp_path / "b/second.yaml", {"include": ["pears"]})
    for files, listed in [((first, second), "pears"), ((second, first), "apples")]:
        result = hpt.run("list", "operations", *(f"--config={each}" for each in files))
        assert [name for name in ("apples", "pears") if name in result.stdout] == [listed]


def test_an_error_names_the_file_that_has_it(tmp_path):
    good, bad = write(tmp_path / "good.yaml", {}), write(tmp_path / "bad.yaml", {"requests": []})
    result = hpt.run("list", "operations", "--config", good, "--config", bad)
    assert result.status == 2 and "bad.yaml: " in result.stderr and "good" not in result.stderr


def test_the_replay_command_has_every_file_in_order(tmp_path):
    for name in ("b.yaml", "a b.yaml"):
        write(tmp_path / name, {})
    result = hpt.run(*reports.QUICK_CAMPAIGN, "--config", "b.yaml", "--config", "a b.yaml",
                     cwd=tmp_path)
    assert result.report["replay"].endswith(" --config b.yaml --config 'a b.yaml'")
