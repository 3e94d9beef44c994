"""install_packages of scripts/common.sh, on a PATH that holds only stand-ins for system tools."""
import shutil
import subprocess

import pytest

import hpt

STAND_INS = {
    "dpkg-query": '[ "$4" = present ] && echo installed',
    "apt-get": 'echo "${SUDO-}apt-get $*" >>"$LOG"',
    "sudo": 'SUDO="sudo " exec "$@"',
    "id": 'echo "$USER_ID"',
}


def install(folder, packages, user_id, without=None):
    """The finished process, and the apt-get commands that it ran."""
    for name in ("dirname", "env", "getconf"):
        (folder / name).symlink_to(shutil.which(name))
    for name, script in STAND_INS.items():
        if name != without:
            (folder / name).write_text(f"#!/bin/sh\n{script}\n")
            (folder / name).chmod(0o755)
    log = folder / "log"
    log.touch()
    done = subprocess.run(
        [shutil.which("bash"), "-euc", f". scripts/common.sh; install_packages {packages}"],
        cwd=hpt.SOURCE, env={"PATH": folder, "LOG": log, "USER_ID": str(user_id)},
        stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return done, log.read_text().splitlines()


@pytest.mark.parametrize("user_id, prefix", [(0, ""), (1000, "sudo ")])
def test_only_what_is_missing_is_installed_and_root_needs_no_sudo(tmp_path, user_id, prefix):
    done, commands = install(tmp_path, "present absent", user_id)
    assert done.returncode == 0
    assert commands == [f"{prefix}apt-get -qq update",
                        f"{prefix}apt-get -qq install --no-install-recommends absent"]


def test_nothing_is_run_when_nothing_is_missing(tmp_path):
    done, commands = install(tmp_path, "present", 1000)
    assert (done.returncode, done.stderr, commands) == (0, "", [])


@pytest.mark.parametrize("without, status", [("sudo", 2), ("apt-get", 0)])
def test_packages_that_cannot_be_installed_are_listed(tmp_path, without, status):
    done, commands = install(tmp_path, "absent", 1000, without)
    assert (done.returncode, commands) == (status, [])
    assert done.stderr.endswith(" absent\n")
