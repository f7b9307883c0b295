#!/bin/sh
# run.sh [--hide] [--copy] FOLDER BINARY FLAG...
# One run of a test binary. With --copy, it leaves no trace in the workspace.
# shellcheck source=harness/go/common.sh
. "$GRADUS_GO/common.sh"
exec 2>&1

if [ "$1" = --hide ]; then
    shift
    hide_sources
fi
if [ "$1" = --copy ]; then
    shift
    copy=$(mktemp -d) || exit
    trap 'rm -rf "$copy"' EXIT
    cp -R "./$1/." "$copy"
    cd "$copy" || exit
else
    cd "./$1" || exit
fi
binary=$GRADUS_GO_STATE/$2
shift 2
[ -z "${copy-}" ] || {
    "$binary" "$@"
    exit
}
export GRADUS_GO_PROVE=1
exec "$binary" "$@"
