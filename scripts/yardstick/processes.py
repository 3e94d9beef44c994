"""Starting and stopping servers and the program. Each has a session of its own, so Ctrl-C reaches
only this script, which then stops them in order."""
import contextlib
import os
import signal
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .api import Api, ApiError
from .targets import TOP, Target

CLEANUP_SECONDS = 30


def stop(process: "subprocess.Popen[str]") -> None:
    """SIGTERM, and SIGKILL if that takes too long or the user interrupts again."""
    if process.poll() is not None:
        return
    os.killpg(process.pid, signal.SIGTERM)
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(CLEANUP_SECONDS)
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()


@contextlib.contextmanager
def serving(target: Target) -> Iterator[Api]:
    """A new server with its seeded rows. Raises ApiError if it cannot be had."""
    with subprocess.Popen([str(TOP / "scripts/serve"), target.name, *target.options], text=True,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          start_new_session=True) as process:
        assert process.stdout
        try:
            url, credential, other = (process.stdout.readline().strip() for _ in range(3))
        except BaseException:
            os.killpg(process.pid, signal.SIGTERM)  # it is not yet reading its input
            raise
        if not url:
            raise ApiError("it did not start")
        api = Api(url + target.base, credential or target.credential, other)
        target.seed(api)
        yield api


def run(command: list[str], folder: Path, seconds: float) -> int:
    """Runs the program in an empty folder, where it finds no settings. Returns its exit status."""
    env = {name: value for name, value in os.environ.items()
           if not name.startswith("HIPPOTHESIS_") and not name.lower().endswith("_proxy")
           and name != "GITHUB_STEP_SUMMARY"}
    for name in "ASAN_OPTIONS", "UBSAN_OPTIONS":  # their own status, 1, would read as findings
        env[name] = f"{env.get(name, '')}:exitcode=99"
    with (folder / "output.txt").open("w") as output:
        process = subprocess.Popen(command, cwd=folder, env=env, stdin=subprocess.DEVNULL,
                                   stdout=output, stderr=output, text=True, start_new_session=True)
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(seconds)
    finally:
        stop(process)
    return process.returncode


def built_program() -> Path:
    """The program of HPT_BUILD or build/release, brought up to date."""
    script = '. "$0" && build_program hippothesis >&2 && echo "$build/hippothesis"'
    return Path(subprocess.check_output(["bash", "-ec", script, TOP / "scripts/servers.sh"],
                                        text=True).strip())
