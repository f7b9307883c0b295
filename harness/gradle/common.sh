# shellcheck shell=sh
# Shared by fetch.sh and run.sh.

# Beneath /usr, so that no sandbox needs a copy of it.
store=/usr/local/lib/gradus-gradle

# The teacher's gradle.properties may ask for a cache or a parallel build; neither helps here.
run_gradle() {
    "$store/gradle/bin/gradle" --console=plain --no-watch-fs --no-build-cache --max-workers=2 \
        -Dorg.gradle.configuration-cache=false -Dorg.gradle.welcome=never \
        --init-script "$GRADUS_GRADLE/init.gradle" "$@"
}
