# shellcheck shell=bash
# shellcheck disable=SC2034 # those scripts read the package lists
# Set-up shared by the scripts beside this one. Sourcing it moves to the top of the source tree.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# Debian and Ubuntu package names.
build_packages=(
    gcc libc6-dev make autoconf automake libtool pkg-config check libcsv-dev libcurl4-openssl-dev
    libglib2.0-dev libjansson-dev libjq-dev libmicrohttpd-dev libsqlite3-dev libyaml-dev
)
test_packages=(
    curl g++ jq openssl libhttp-parser-dev libxml2-utils nodejs npm python3-django
    python3-django-oauth-toolkit python3-djangorestframework
    python3-djangorestframework-spectacular python3-fastapi python3-jsonschema python3-pytest
    python3-pytest-xdist python3-uvicorn python3-yaml
)
# Tests that need one of these are skipped without it, unless CI=true.
tool_packages=(chromium groff-base prometheus prometheus-pushgateway zsh)
lint_packages=(clang-format clang-tidy flake8 git mypy shellcheck)
debian_packages=(build-essential debhelper lintian)

cores=$(getconf _NPROCESSORS_ONLN)

say() {
    printf '== %s\n' "$*" >&2
}

# A copy from elsewhere will do where installing the package could remove the user's own.
is_installed() {
    case $1 in
    libcurl4-openssl-dev) pkg-config --exists libcurl 2>/dev/null ;;
    nodejs) command -v node >/dev/null ;;
    npm) command -v npm >/dev/null ;;
    *) [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null)" = installed ] ;;
    esac
}

# install_packages PACKAGE...: installs those that are missing. Without apt it only lists them.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "If what follows fails, install your system's equivalents of: $*"
        return
    fi
    local package missing=() as_root=()
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    if [ "$(id -u)" != 0 ]; then
        if ! command -v sudo >/dev/null; then
            say "There is no sudo here. Run this as root, then try again:"
            say "apt-get update && apt-get install ${missing[*]}"
            exit 2
        fi
        as_root=(sudo)
    fi
    say "Installing ${missing[*]}"
    # One broken third-party source fails the update, and the install may well work anyway.
    "${as_root[@]}" apt-get -qq update || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# configure_in DIR [CONFIGURE OPTION]...: once; from then on the Makefile keeps itself up to date.
configure_in() {
    local dir=$1 top=$PWD output
    shift
    if [ ! -f configure ] && ! output=$(autoreconf --install 2>&1); then
        printf '%s\n' "$output" >&2
        exit 2
    fi
    [ ! -f "$dir/Makefile" ] || return 0
    mkdir -p "$dir"
    (cd "$dir" && "$top/configure" --quiet "$@")
}

# make_in DIR [TARGET]...
make_in() {
    make --silent --jobs "$cores" --directory "$@"
}

# The optimised program, build/release/hippothesis.
build_release() {
    install_packages "${build_packages[@]}"
    say "Building in build/release"
    configure_in build/release CFLAGS=-O2
    make_in build/release >&2
}

# -Og: with sanitizers, higher levels cost more in compiling than they save in the tests.
configure_sanitize() {
    configure_in build/sanitize --enable-sanitizers --enable-werror CFLAGS='-Og -g1'
}
