"""What is installed beside the program. scripts/check-dist tests the tarball."""
import functools
import re
import subprocess

import pytest

import hpt
import tools


def output(*command, **options):
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True,
                          env=hpt.environment(), **options)
    assert (done.returncode, done.stderr) == (0, ""), done
    return done.stdout


@functools.cache
def commands():
    return re.findall(r"(?m)^  ([a-z]+) ", hpt.run("--help").stdout)


def flags_in(text):
    return set(re.findall(r"(?m)^ +(?:-\w, )?(--[a-z-]+)", text))


def test_the_library_exports_just_what_the_public_headers_declare():
    headers = "".join(path.read_text() for path in (hpt.SOURCE / "include/hippothesis").iterdir())
    declared = set(re.findall(r"(?m)^HPT_API [^;(]*?\b(hpt_\w+)[(;]", headers))
    exported = output("nm", "-D", "--defined-only", "--format=just-symbols",
                      hpt.BUILD / ".libs/libhippothesis.so").split()
    assert set(exported) == declared and "hpt_main" in declared


def test_the_man_page_has_every_command_and_every_row_of_the_flag_table():
    page = output(tools.need("groff"), "-man", "-ww", "-Tascii", "-P-cbou",
                  hpt.BUILD / "hippothesis.1")
    table = re.findall(r'(?m)^    {"([a-z-]+)", ', (hpt.SOURCE / "src/cli/flags.c").read_text())
    options = page[page.index("\nOPTIONS"):page.index("\nEXIT STATUS")]
    assert flags_in(options) == {f"--{name}" for name in table}
    assert all(re.search(rf"(?m)^ {{7}}{command}\b", page) for command in commands())
    assert "(default: hippothesis-out)" in " ".join(options.split())
    assert "HIPPOTHESIS_API_KEY" in page[page.index("\nENVIRONMENT"):]


def bash_offers(*words):
    script = ('. share/hippothesis.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _hippothesis;'
              'echo "${COMPREPLY[*]}"')
    return output("bash", "-c", script, "bash", hpt.PROGRAM, *words, cwd=hpt.SOURCE).split()


def test_bash_completes_every_command_and_flag():
    assert bash_offers("") == [*commands(), "--help", "--version"]
    for command in ("campaign", "merge"):
        assert set(bash_offers(command, "--")) == flags_in(hpt.run(command, "--help").stdout)


@pytest.mark.parametrize("words, offers", [
    (["campaign", "--profile", ""], ["ci", "thorough"]),
    (["campaign", "--bug", "fork-sh"], ["fork-shares-configs"]),
    (["campaign", "--sandbox", "--machine", "fo"], ["forks"]),
    (["campaign", "--sandbox", "--sha"], ["--shard"]),
    (["list", "b"], ["bugs"]),
    (["stateless", "--spec", ""], []),  # which leaves it to bash to offer files
])
def test_bash_completes_values(words, offers):
    assert bash_offers(*words) == offers


def test_zsh_is_told_of_every_flag():
    script = ('setopt extended_glob; words=($1 campaign --); CURRENT=3;'
              '_arguments() { print -rl -- "$@" }; . share/hippothesis.zsh')
    specs = output(tools.need("zsh"), "-fc", script, "zsh", hpt.PROGRAM, cwd=hpt.SOURCE)
    assert set(re.findall(r"(?m)^\*(--[a-z-]+)\[", specs)) == flags_in(
        hpt.run("campaign", "--help").stdout)
    assert ":(ci thorough)\n" in specs
