#!/bin/sh
# Runs the Gradle of a built environment, offline: run.sh identify | verify | ARGUMENT...
set -eu
# shellcheck source=harness/gradle/common.sh
. "$GRADUS_GRADLE/common.sh"

offline() {
    export GRADLE_USER_HOME="$HOME/.gradle" GRADLE_RO_DEP_CACHE="$store/cache"
    run_gradle --offline -Porg.gradle.java.installations.auto-download=false \
        -Porg.gradle.java.installations.paths="$(find "$store/jdks" -mindepth 1 -maxdepth 1 -printf '%p,')" "$@"
}

identify() {
    if [ ! -e "$store/stamp" ]; then
        echo "$GRADUS_GRADLE_ABSENT" >&2
        exit 1
    fi
    cat "$store/stamp" "$GRADUS_GRADLE"/*
    java -version 2>&1
    find files -type f -exec sha256sum {} + | LC_ALL=C sort
}

# What stops the teacher's own project would give every student a zero. Its Java is exempt, as a
# project need not hold a solution.
verify() {
    mkdir cache
    cd files
    offline --no-daemon -Dgradus.skipTests=true build >../log 2>&1 && return
    grep -q 'Compilation failed' ../log && return
    cause=$(sed -n '/^\* What went wrong/,/^\* Try/{/^\*/!p;}' ../log | head -n 6 | tr -s '\n ' ' ')
    echo "Gradle cannot build the assignment's own files offline: ${cause:-$(tail -n 1 ../log)}" >&2
    exit 1
}

case $1 in
identify) identify ;;
verify) verify ;;
*) offline "$@" ;;
esac
