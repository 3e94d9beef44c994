# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # servers.sh and its callers share variables with this file

# start_postgresql BIN_DIR: sets $database, as USER@HOST:PORT/NAME.
start_postgresql() {
    local port
    port=$(free_port)
    database=tester@127.0.0.1:$port/postgres
    quietly unprivileged env -C "$scratch" "$1/initdb" --pgdata postgresql --username tester \
        --auth trust --encoding UTF8 --no-sync
    # SIGKILL would leave its shared memory behind.
    launch INT unprivileged "$1/postgres" -D postgresql -h 127.0.0.1 -p "$port" -k '' -F
    await_server "127.0.0.1:$port" 120 "$1/pg_isready" --quiet --host 127.0.0.1 --port "$port" \
        --username tester --dbname postgres
}

# start_prefect: sets $url. It asks for no credential. Its scheduler, automations and telemetry are
# off. It gets PostgreSQL because on SQLite its requests wait for each other's locks and time out.
start_prefect() {
    local program postgres database port
    program=$(find_server prefect 3.6.23 prefect=3.6.23 greenlet 'sqlalchemy<2.1') || exit
    postgres=$(find_server postgres 18 postgresql=18) || exit
    say "Starting Prefect"
    start_postgresql "$(dirname "$(realpath "$postgres")")"
    port=$(free_port)
    url=http://127.0.0.1:$port
    start_server "$url/api/health" 300 env HOME="$scratch" PREFECT_HOME="$scratch" \
        PATH="$(dirname "$program"):$PATH" DO_NOT_TRACK=1 PREFECT_SERVER_ANALYTICS_ENABLED=false \
        PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY=false \
        PREFECT_API_DATABASE_CONNECTION_URL="postgresql+asyncpg://$database" \
        "$program" server start --no-services --no-ui --analytics-off --host 127.0.0.1 --port "$port"
}
