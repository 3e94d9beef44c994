# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # servers.sh and its callers share variables with this file

# start_airflow: sets $url and $credential. It is the API server alone, so no task ever runs, and
# connections cannot be tested.
start_airflow() {
    local program port airflow token
    program=$(find_server airflow 3.1.8 apache-airflow-core=3.1.8 'sqlalchemy<2.1') || exit
    port=$(free_port)
    url=http://127.0.0.1:$port
    cat >"$scratch/airflow.cfg" <<END
[core]
load_examples = False
simple_auth_manager_all_admins = True
test_connection = Disabled
[api]
host = 127.0.0.1
port = $port
workers = 1
[api_auth]
jwt_secret = $(printf 'local-test-secret%.0s' 1 2 3 4)
END
    say "Starting Airflow"
    airflow=(env HOME="$scratch" AIRFLOW_HOME="$scratch" DO_NOT_TRACK=1
        PATH="$(dirname "$program"):$PATH" "$program")
    quietly "${airflow[@]}" db migrate
    start_server "$url/api/v2/version" 300 "${airflow[@]}" api-server --apps core
    token=$(curl --silent --fail --noproxy '*' "$url/auth/token" |
        perl -ne 'print /"access_token": *"([^"]+)"/') || untested "Airflow gave no token."
    credential="Authorization: Bearer $token"
}
