"""--help is the reference of the options, so it must be whole and true."""
import fcntl
import functools
import os
import pty
import re
import shlex
import struct
import subprocess
import termios

import hpt


@functools.cache
def help_of(*command):
    return hpt.run(*command, "--help").stdout


def commands():
    return re.findall(r"(?m)^  ([a-z]+) ", help_of())


def topics_of(command):
    """The options under each heading."""
    return {heading: re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)", rows)
            for heading, rows in re.findall(r"(?m)^(\S.*):\n((?: .*\n)+)", help_of(command))}


def test_every_command_has_examples_that_use_only_options_of_its_help():
    for command in commands():
        examples = re.findall(r"(?m)^  \$ (.*)", help_of(command).replace("\\\n", ""))
        listed = {*sum(topics_of(command).values(), []), "-H"}
        assert examples, command
        for words in map(shlex.split, examples):
            assert words[:2] == ["hippothesis", command]
            assert {word for word in words if word.startswith("-")} <= listed, words


def test_the_options_of_the_sandbox_and_of_hippodrome_come_last_under_their_own_headings():
    *everyday, hippodrome, sandbox = topics_of("stateless").items()
    assert "Hippodrome" in hippodrome[0] and hippodrome[1] == ["--service", "--wait"]
    assert "sandbox" in sandbox[0] and {"--sandbox", "--bug", "--weather"} <= set(sandbox[1])
    assert "--url" in dict(everyday)["The API"]


def test_an_option_that_a_command_has_no_use_for_is_accepted_and_not_listed():
    assert "--warn-only" not in help_of("list")
    assert hpt.run("list", "machines", "--warn-only").status == 0


def test_every_variable_that_the_program_reads_is_in_the_help():
    source = "".join(path.read_text() for folder in ("cli", "clients")
                     for path in (hpt.SOURCE / "src" / folder).rglob("*.c"))
    read = set(re.findall(r'"(HIPPOTHESIS_[A-Z_]*[A-Z])"', source))
    listed = set(re.findall(r"(?m)^  ([A-Z_]+)", help_of("hello") + help_of("campaign")))
    assert read - listed == {"HIPPOTHESIS_URL"}  # which is for a user's program


def test_help_is_also_a_word():
    for command in ((), ("sweep",)):
        assert subprocess.check_output([hpt.PROGRAM, "help", *command], text=True,
                                       env=hpt.environment()) == help_of(*command)


def test_help_fits_the_terminal():
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    with hpt.child([hpt.PROGRAM, "merge", "--help"], stdout=theirs,
                   env=hpt.environment()) as process:
        process.wait(timeout=hpt.TIME_LIMIT)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert 70 < max(map(len, shown.splitlines())) < 80
    assert shown.split() == help_of("merge").split()
