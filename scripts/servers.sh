# shellcheck shell=bash
# For scripts that test a real server: install it, start it on a free loopback port with its data in
# $scratch, and stop it when the script ends. Sourcing this keeps the working folder.
#
#   HPT_BUILD  a configured build folder to use in place of build/release
#   HPT_CACHE  where servers are installed; default ~/.cache/hippothesis, or for root, whose home
#              an unprivileged server cannot read, /var/cache/hippothesis

working_folder=$PWD
build=${HPT_BUILD:+$(realpath -m "$HPT_BUILD")}
caches=${XDG_CACHE_HOME:-$HOME/.cache}
[ "$(id -u)" != 0 ] || caches=/var/cache
cache=$(realpath -m "${HPT_CACHE:-$caches/hippothesis}")
# shellcheck source=scripts/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/common.sh"
top=$PWD
build=${build:-$top/build/release}
cd "$working_folder" || exit

scratch=$(mktemp -d)
servers=()

stop_servers() {
    local pid
    for pid in "${servers[@]}"; do
        kill -KILL -- "-$pid" 2>/dev/null || true # its data is thrown away, so nothing need be saved
        wait "$pid" 2>/dev/null || true
    done
    servers=()
}
trap 'stop_servers; rm -rf "$scratch"' EXIT

# untested MESSAGE...: ends the script with the status of a target that could not be tested.
untested() {
    say "$@"
    exit 3
}

# build_program NAME: brings "$build/NAME" up to date.
build_program() {
    (
        cd "$top" || exit
        if [ ! -f "$build/Makefile" ]; then
            install_packages "${build_packages[@]}"
            say "Building in $build"
            configure_in "$build" CFLAGS=-O2
        fi
        make_in "$build" "$1" >&2 || exit 2
    )
}

# find_server NAME VERSION: prints the path of the program NAME. A copy on PATH comes first;
# otherwise that version is installed from conda-forge, once.
find_server() {
    local prefix=$cache/$1-$2
    command -v "$1" && return
    if [ ! -e "$prefix/installed" ]; then
        command -v micromamba >/dev/null ||
            untested "Put $1 $2 on PATH, or install micromamba and this script will fetch it."
        say "Installing $1 $2 in $prefix"
        rm -rf "$prefix"
        micromamba create --quiet --yes --prefix "$prefix" --override-channels \
            --channel conda-forge "$1=$2" >&2 || untested "Could not install $1 $2."
        touch "$prefix/installed"
    fi
    echo "$prefix/bin/$1"
}

free_port() {
    perl -MIO::Socket::INET -e \
        'print IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 1)->sockport'
}

# unprivileged COMMAND...: for servers that refuse to be root. As root, it hands $scratch to nobody.
unprivileged() {
    if [ "$(id -u)" = 0 ]; then
        chown -R nobody "$scratch"
        HOME=$scratch setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups "$@"
    else
        "$@"
    fi
}

# start_server READY_URL SECONDS COMMAND...: runs the command in $scratch, and waits until the URL
# answers with success.
start_server() {
    local ready=$1 deadline=$((SECONDS + $2)) log=$scratch/server${#servers[@]}.log
    shift 2
    command -v curl >/dev/null || install_packages curl
    # In a process group of its own, the server outlives Ctrl-C, and the campaign can clean up.
    set -m
    (cd "$scratch" && "$@") </dev/null >"$log" 2>&1 &
    set +m
    servers+=($!)
    until curl --silent --fail --noproxy '*' --max-time 5 --output /dev/null "$ready"; do
        if ! kill -0 "${servers[-1]}" 2>/dev/null || [ $SECONDS -ge $deadline ]; then
            tail -n 20 "$log" >&2
            untested "The server never answered at $ready. Above is the end of its log."
        fi
        sleep 0.1
    done
}

# start_meilisearch [OPTION]...: sets $url. Without --master-key it asks for no credential.
start_meilisearch() {
    local program address
    program=$(find_server meilisearch 1.5.1) || exit
    address=127.0.0.1:$(free_port)
    url=http://$address
    start_server "$url/health" 30 "$program" --no-analytics --http-addr "$address" \
        --max-indexing-memory 256MiB --log-level WARN "$@"
}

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

# start_gitea: sets $url and $GITEA_TOKEN. Nothing in it can call out to another host.
start_gitea() {
    local program port gitea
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
                --random-password --must-change-password=false
    } >/dev/null || untested "Could not set Gitea up."
    GITEA_TOKEN=$("${gitea[@]}" admin user generate-access-token --username tester --scopes all --raw)
    export GITEA_TOKEN
    start_server "$url/api/healthz" 120 "${gitea[@]}" web
}

# run_example NAME [ARGUMENT]...: runs the built example against $url, if a server has set that.
run_example() {
    run_program "example-$1" "${@:2}"
}

# run_program NAME [ARGUMENT]...: runs "$build/NAME" and exits with its status. It goes by the
# script's name, so the replay line that it prints works.
run_program() {
    local program=$build/$1 pid status
    shift
    (HIPPOTHESIS_URL=${url-} exec -a "$0" "$program" "$@") &
    pid=$!
    trap : INT # the terminal sends it to the example too
    trap 'kill "$pid"' TERM
    while kill -0 "$pid" 2>/dev/null; do
        wait "$pid" || true
    done
    wait "$pid" && status=0 || status=$?
    exit "$status"
}
