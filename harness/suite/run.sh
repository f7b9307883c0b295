#!/bin/sh
# run.sh LANGUAGE [FILE SUITE]...
# Runs each file's tests, and starts again, for those that are left, each time that a test ends the process.
# src/runners/suite_records.c describes the records.
language=$1
shift
cache=$GRADUS_SUITE_CACHE/suite-$language
# shellcheck source=harness/suite/haskell/language.sh
. "$GRADUS_SUITE/$language/language.sh"

report() {
    printf '\n{"token": "%s", "event": "%s", "code": %d}\n' "$token" "$1" "${2:-0}" >>"$GRADUS_SUITE_CHANNEL"
}

# A harness makes $state/done at its end. One that can resume appends to $state/progress as each test starts.
run_file() {
    while :; do
        before=$(wc -l <"$state/progress")
        echo "$token" | start "$1" "$2" >/dev/null 2>"$state/log"
        report exit $?
        [ ! -e "$state/done" ] || return 0
        [ "$(wc -l <"$state/progress")" -gt "$before" ] || return 1
    done
}

# Only records that repeat this first line are believed. It is in no argument, exported variable or file.
read -r token </proc/sys/kernel/random/uuid
echo "$token" >>"$GRADUS_SUITE_CHANNEL"
while [ $# -gt 0 ]; do
    state=$(mktemp -d) || exit
    : >"$state/progress"
    report file
    run_file "$1" "$2" || {
        head -c 65536 "$state/log" >&2
        exit 1
    }
    rm -rf "$state"
    shift 2
done
