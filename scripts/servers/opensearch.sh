# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # servers.sh and its callers share variables with this file

# start_opensearch: sets $url. It takes about a minute and 800 MB.
start_opensearch() {
    local program home port
    program=$(find_server opensearch 3.5.0) || exit
    home=$(dirname "$(realpath "$program")")/..
    port=$(free_port)
    url=http://127.0.0.1:$port

    # conda-forge's build lacks the plugins folder, and keeps its Java where nothing looks for it.
    [ -d "$home/plugins" ] || mkdir "$home/plugins"
    [ ! -d "$home/../../lib/jvm" ] || export OPENSEARCH_JAVA_HOME=$home/../../lib/jvm
    # It writes to its settings folder, and would log garbage collections beside its program.
    cp -R "$home/config" "$scratch/config"
    sed -i '/gc\.log/d' "$scratch/config/jvm.options"
    say "Starting OpenSearch"
    start_server "$url" 600 unprivileged env OPENSEARCH_PATH_CONF="$scratch/config" \
        OPENSEARCH_TMPDIR="$scratch" OPENSEARCH_JAVA_OPTS='-Xms512m -Xmx512m -XX:TieredStopAtLevel=1' \
        "$program" -Ediscovery.type=single-node -Enetwork.host=127.0.0.1 -Ehttp.port="$port" \
        -Etransport.port="$(free_port)" -Epath.data="$scratch/data" -Epath.logs="$scratch/logs" \
        -Ecluster.routing.allocation.disk.threshold_enabled=false
}
