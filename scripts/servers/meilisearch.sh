# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # servers.sh and its callers share variables with this file

# start_meilisearch [OPTION]...: sets $url. Without --master-key it asks for no credential.
start_meilisearch() {
    local program address
    program=$(find_server meilisearch 1.5.1) || exit
    address=127.0.0.1:$(free_port)
    url=http://$address
    start_server "$url/health" 30 "$program" --no-analytics --http-addr "$address" \
        --max-indexing-memory 256MiB --log-level WARN "$@"
}
