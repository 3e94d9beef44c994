"""scripts/servers.sh, with stand-ins for the servers."""
import shutil
import socket
import sys
from pathlib import Path

import hpt

BASH = shutil.which("bash")


def script(text, tmp_path, **env):
    return hpt.run("-c", f'set -euo pipefail; . "$0"; {text}', hpt.SOURCE / "scripts/servers.sh",
                   program=BASH, cwd=tmp_path, env={"HPT_CACHE": tmp_path / "cache", **env})


def test_a_server_and_its_folder_go_with_the_script_which_keeps_its_status(tmp_path):
    result = script("""port=$(free_port)
        start_server "http://127.0.0.1:$port" 60 "$SERVE" -m http.server --bind 127.0.0.1 "$port"
        printf '%s\\n' "$port" "$scratch" "$PWD"
        exit 7""", tmp_path, SERVE=sys.executable)
    port, scratch, folder = result.stdout.splitlines()
    assert (result.status, Path(folder), Path(scratch).exists()) == (7, tmp_path, False)
    with socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.1", int(port))) != 0


def test_a_server_that_dies_shows_its_log(tmp_path):
    result = script('start_server "$URL" 60 echo no room', tmp_path, URL=hpt.CLOSED_URL)
    assert result.status == 3 and "no room" in result.stderr


def test_a_server_is_taken_from_the_path_or_asked_for(tmp_path):
    find = "PATH=$PWD find_server meilisearch 1.5.1"
    result = script(f"({find})", tmp_path)
    assert result.status == 3
    assert "Put meilisearch 1.5.1 on PATH, or install micromamba" in result.stderr

    (tmp_path / "meilisearch").touch(mode=0o755)
    assert script(find, tmp_path).stdout.strip() == str(tmp_path / "meilisearch")
