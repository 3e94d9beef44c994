"""Each example builds outside the checkout against the installed library, and runs."""
import re
import shlex
import shutil
import subprocess

import pytest

import hpt

EXAMPLES = sorted({source.parent.name for source in (hpt.SOURCE / "examples").glob("*/*.c")})
OWN_LIBRARIES = {"http-head": ["-lhttp_parser"]}
NEED_A_SERVER = ("meilisearch", "opensearch")


def output_of(*command, cwd=None, **env):
    return subprocess.run(command, cwd=cwd, env=hpt.environment({"MAKEFLAGS": None, **env}),
                          check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def make_variable(name):
    return re.search(rf"^{name} =(.*)$", (hpt.BUILD / "Makefile").read_text(), re.M)[1].strip()


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    stage = tmp_path_factory.mktemp("stage")
    output_of("make", "--silent", "--directory", hpt.BUILD, "install", f"DESTDIR={stage}")
    return stage / make_variable("prefix").lstrip("/")


def build(compiler, prefix, folder, *arguments):
    flags = output_of("pkg-config", f"--define-variable=prefix={prefix}", "--cflags", "--libs",
                      "hippothesis", PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
    # A library that was built with sanitizers loads only into a program that has them.
    output_of(compiler, "-Wall", "-Werror", *make_variable("SANITIZE").split(), *arguments,
              *shlex.split(flags), cwd=folder)


def test_the_public_headers_work_from_cplusplus(prefix, tmp_path):
    build("g++", prefix, tmp_path, "-std=c++20", hpt.SOURCE / "tests/examples/from_cplusplus.cc")
    story = output_of(tmp_path / "a.out", LD_LIBRARY_PATH=prefix / "lib")
    assert "100 has three digits" in story


@pytest.mark.parametrize("name", EXAMPLES)
def test_pkg_config_alone_builds_an_example(name, prefix, tmp_path):
    folder = shutil.copytree(hpt.SOURCE / "examples" / name, tmp_path / name)
    build("cc", prefix, folder, *folder.glob("*.c"), *OWN_LIBRARIES.get(name, []))

    env = {"LD_LIBRARY_PATH": prefix / "lib", "HIPPOTHESIS_URL": hpt.CLOSED_URL}
    if name in NEED_A_SERVER:
        # Its traces fit its rules, or the status would be 2.
        result = hpt.run("replay", folder / "traces", program=folder / "a.out", env=env)
        assert result.status == 3 and hpt.CLOSED_URL in result.stderr
    else:
        assert hpt.run("campaign", "--examples", 5, program=folder / "a.out", env=env).status == 0
