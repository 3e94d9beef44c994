# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # servers.sh and its callers share variables with this file

# start_gitea: sets $url, $credential and $GITEA_TOKEN, and $other_credential for a second account.
# Nothing in it can call out to another host.
start_gitea() {
    local program port gitea token
    program=$(find_server gitea 1.25.5) || exit
    port=$(free_port)
    url=http://127.0.0.1:$port
    cat >"$scratch/app.ini" <<END
WORK_PATH = $scratch
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = $port
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 10000
[security]
INSTALL_LOCK = true
DISABLE_WEBHOOKS = true
[repository]
DISABLE_MIGRATIONS = true
[picture]
DISABLE_GRAVATAR = true
[mirror]
ENABLED = false
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[mailer]
ENABLED = false
[actions]
ENABLED = false
[log]
LEVEL = Error
END
    say "Starting Gitea"
    gitea=(unprivileged env -C "$scratch" PATH="$PATH:$(dirname "$program")" "$program"
        --work-path "$scratch" --config "$scratch/app.ini")
    {
        "${gitea[@]}" migrate &&
            "${gitea[@]}" admin user create --username tester --email tester@example.invalid \
                --random-password --must-change-password=false &&
            "${gitea[@]}" admin user create --username other --email other@example.invalid \
                --random-password --must-change-password=false
    } >/dev/null || untested "Could not set Gitea up."
    GITEA_TOKEN=$("${gitea[@]}" admin user generate-access-token --username tester --scopes all --raw)
    export GITEA_TOKEN
    credential="Authorization: token $GITEA_TOKEN"
    token=$("${gitea[@]}" admin user generate-access-token --username other --scopes all --raw)
    other_credential="Authorization: token $token"
    start_server "$url/api/healthz" 120 "${gitea[@]}" web
}
