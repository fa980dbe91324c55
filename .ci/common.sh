# shellcheck shell=bash
# What the scripts in this folder share. Each of them starts by reading this file.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

fail() {
    echo "$*" >&2
    exit 1
}

# Installs those of these Debian packages that are missing.
install_packages() {
    local missing=() as_root=() package
    for package in "$@"; do
        if [ "$(dpkg-query -Wf '${db:Status-Status}' "$package" 2> /dev/null)" != installed ]; then
            missing+=("$package")
        fi
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -q
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy "${missing[@]}"
}

# Installs packages from conda-forge under the name in $1, and prints the folder that they are in.
install_from_conda_forge() {
    local prefix="/var/tmp/grader-ci-$1"
    shift
    if [ ! -d "$prefix/bin" ]; then
        command -v micromamba > /dev/null || fail "micromamba is needed to install $*"
        micromamba create -qy -p "$prefix" -c conda-forge "$@" >&2 || fail "could not install $*"
    fi
    echo "$prefix"
}

# Runs the integration tests that the arguments after `--` choose, and fails if they choose none.
run_chosen_tests() {
    local log
    log=$(mktemp)
    cargo test --locked --test it "$@" --include-ignored | tee "$log"
    grep -q '^test result: ok\. [1-9]' "$log" || fail "No test was run."
    rm "$log"
}
