#!/bin/bash
# Written by `gradus export gradescope`. Installs what the assignment needs, and builds nothing.
# shellcheck disable=SC2154 # settings.sh sets the variables
set -Eeu -o pipefail
own=/autograder/source/gradus
export PATH=$PATH:/usr/sbin:/sbin:/usr/local/go/bin
export DEBIAN_FRONTEND=noninteractive PIP_BREAK_SYSTEM_PACKAGES=1

fail() {
    echo "SETUP FAILED: $1" >&2
    exit 1
}
trap 'fail "setup.sh stopped at line $LINENO."' ERR
# shellcheck source=/dev/null
. "$own/settings.sh"

install_packages() {
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null || true) == *'ok installed'* ]] ||
            missing+=("$package")
    done
    if ((${#missing[@]})); then
        apt-get update
        apt-get install -y --no-install-recommends "${missing[@]}"
    fi
}

install_go() {
    local present
    present=$(go env GOVERSION 2>/dev/null || true)
    printf '%s\n' "$go_version" "${present#go}" | sort -CV && return
    # From 1.21 on, the first release of 1.N is called 1.N.0.
    [[ $go_version =~ ^1\.(2[1-9]|[3-9][0-9])$ ]] && go_version+=.0
    install_packages ca-certificates curl
    rm -rf /usr/local/go
    curl -fsSL "https://go.dev/dl/go$go_version.linux-$(dpkg --print-architecture).tar.gz" | tar -xz -C /usr/local
    ln -sf /usr/local/go/bin/go /usr/local/go/bin/gofmt /usr/local/bin/
}

install_declared() {
    local file
    mkdir -p "$files_folder" "$script_folder"
    tar -xf "$own/environment.tar" -C "$files_folder" --no-same-owner --skip-old-files
    cd "$files_folder"
    for file in "${pip_files[@]}"; do pip+=(-r "$file"); done
    if ((${#pip[@]})); then
        install_packages python3-pip
        python3 -m pip install "${pip[@]}"
    fi
    cd "$script_folder"
    for file in "${scripts[@]/#/$files_folder/}"; do
        chmod +x "$file"
        if [[ $(head -c 2 "$file") == '#!' ]]; then "$file"; else bash "$file"; fi
    done
    # They may hold answers, and run_autograder has a copy of its own.
    cd "$files_folder"
    tar -tf "$own/environment.tar" --quoting-style=literal | while IFS= read -r file; do
        [[ -d $file || $file == setup.sh ]] || rm -f -- "$file"
    done
}

chmod 700 "$own"
bash "$own/start" --version ||
    fail "the gradus in this zip cannot start on this $(uname -m) system. Export again on Linux with that processor."
id student >/dev/null 2>&1 || useradd --no-create-home student

[[ -z $go_version ]] || install_go
install_packages "${packages[@]}"
install_declared
for program in "${programs[@]}"; do
    command -v "$program" >/dev/null ||
        fail "the tests need '$program'. Declare its package in the assignment, and export again."
done
