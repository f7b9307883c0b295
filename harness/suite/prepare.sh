#!/bin/sh
# prepare.sh identify|fill LANGUAGE
# The prepare stage that compiles one language's harness.
source=$GRADUS_SUITE/$2 cache=$PWD/cache
# shellcheck source=harness/suite/haskell/language.sh
. "$source/language.sh"

fail() {
    echo "$*" >&2
    exit 1
}

# need WHAT PACKAGE COMMAND...
need() {
    what=$1 package=$2
    shift 2
    "$@" 2>/dev/null || fail "the tests need '$what', which is not in the sandbox: install it with" \
        "\`sudo apt install $package\`, or pass the folder that it is installed in with --path"
}

try() {
    "$@" >log 2>&1 || fail "$1 does not work in the sandbox: $(head -n 3 log | tr '\n' ' ')"
}

case $1 in
identify)
    identify
    cd "$source" && find . ../prepare.sh -type f -exec sha256sum {} + | sort
    ;;
fill) mkdir -p "$cache" && fill ;;
esac
