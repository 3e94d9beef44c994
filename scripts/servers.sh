# shellcheck shell=bash
# For scripts that test a real server: install it, start it on a free loopback port with its data in
# $scratch, and stop it when the script ends. Sourcing this keeps the working folder.
# Each servers/NAME.sh has a function start_NAME, which sets $url.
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
stop_signals=()

# Newest first, so that a server goes before its database.
stop_servers() {
    local i
    for ((i = ${#servers[@]} - 1; i >= 0; i--)); do
        kill "-${stop_signals[i]}" -- "-${servers[i]}" 2>/dev/null || true
        wait "${servers[i]}" 2>/dev/null || true
    done
    servers=()
    stop_signals=()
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

# find_server NAME VERSION [PACKAGE]...: prints the path of the program NAME. A copy on PATH comes
# first; otherwise the packages (by default NAME=VERSION) are installed from conda-forge, once.
find_server() {
    local prefix=$cache/$1-$2 packages=("${@:3}")
    command -v "$1" && return
    [ $# -gt 2 ] || packages=("$1=$2")
    if [ ! -e "$prefix/installed" ]; then
        command -v micromamba >/dev/null ||
            untested "Put $1 $2 on PATH, or install micromamba and this script will fetch it."
        say "Installing $1 $2 in $prefix"
        rm -rf "$prefix"
        micromamba create --quiet --yes --prefix "$prefix" --override-channels \
            --channel conda-forge "${packages[@]}" >&2 || untested "Could not install $1 $2."
        touch "$prefix/installed"
    fi
    echo "$prefix/bin/$1"
}

# with_dependencies PACKAGE...: prints them, and what they need that is not installed.
with_dependencies() {
    printf '%s\n' "$@"
    apt-get --simulate --no-install-recommends install "$@" | awk '$1 == "Inst" { print $2 }'
}

# unpack_packages NAME PACKAGE...: prints a folder that holds the files of these Debian packages,
# fetched once. Installing them would start a system service.
unpack_packages() {
    local prefix=$cache/$1-debian archive
    shift
    if [ ! -e "$prefix/installed" ]; then
        command -v apt-get >/dev/null || untested "$1 comes from Debian, and there is no apt-get."
        say "Unpacking $* in $prefix"
        rm -rf "$prefix"
        mkdir -p "$prefix/archives"
        download_packages "$prefix/archives" "$@" 2>/dev/null || {
            [ "$(id -u)" != 0 ] || apt-get -qq update >&2 || true
            download_packages "$prefix/archives" "$@"
        } || untested "Could not download $*. Run apt-get update, then try again."
        for archive in "$prefix"/archives/*.deb; do
            dpkg-deb --extract "$archive" "$prefix" || untested "Could not unpack $archive."
        done
        rm -r "$prefix/archives"
        touch "$prefix/installed"
    fi
    echo "$prefix"
}

# download_packages DIR PACKAGE...
download_packages() {
    with_dependencies "${@:2}" | sort -u | env -C "$1" xargs apt-get -qq download >&2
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

# quietly COMMAND...: a step of a server's set-up, whose output is shown only if it fails.
quietly() {
    "$@" >"$scratch/setup.log" 2>&1 && return
    tail -n 20 "$scratch/setup.log" >&2
    untested "Could not set the server up. Above is the end of the log."
}

# launch SIGNAL COMMAND...: runs the command in $scratch, until the script ends and sends that signal.
launch() {
    # In a process group of its own, the server outlives Ctrl-C, and the campaign can clean up.
    set -m
    (cd "$scratch" && "${@:2}") </dev/null >"$scratch/server${#servers[@]}.log" 2>&1 &
    set +m
    stop_signals+=("$1")
    servers+=($!)
}

# await_server ADDRESS SECONDS COMMAND...: waits for the latest server, until the command succeeds.
await_server() {
    local deadline=$((SECONDS + $2))
    until "${@:3}"; do
        if ! kill -0 "${servers[-1]}" 2>/dev/null || [ $SECONDS -ge $deadline ]; then
            tail -n 20 "$scratch/server$((${#servers[@]} - 1)).log" >&2
            untested "The server never answered at $1. Above is the end of its log."
        fi
        sleep 0.1
    done
}

# start_server READY_URL SECONDS COMMAND...: runs the command in $scratch, and waits until the URL
# answers with success.
start_server() {
    command -v curl >/dev/null || install_packages curl
    launch KILL "${@:3}" # its data is thrown away, so nothing need be saved
    await_server "$1" "$2" curl --silent --fail --noproxy '*' --max-time 5 --output /dev/null "$1"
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

for starter in "$top"/scripts/servers/*.sh; do
    # shellcheck source=/dev/null
    . "$starter"
done
