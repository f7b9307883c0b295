# shellcheck shell=sh
# Shared by fetch.sh and run.sh.

# Beneath /usr, so that no sandbox needs a copy of it.
store=/usr/local/lib/gradus-gradle

# The teacher's gradle.properties may ask for a cache or a parallel build; neither helps here.
run_gradle() {
    # No JVM here lives long enough to repay the optimising compiler.
    grep -qs '^ *org.gradle.jvmargs' gradle.properties ||
        set -- '-Dorg.gradle.jvmargs=-Xmx1g -XX:TieredStopAtLevel=1 -XX:+UseSerialGC' "$@"
    GRADLE_OPTS=-XX:TieredStopAtLevel=1 "$store/gradle/bin/gradle" --console=plain --no-watch-fs --no-build-cache --max-workers=2 \
        -Dorg.gradle.configuration-cache=false -Dorg.gradle.welcome=never \
        --init-script "$GRADUS_GRADLE/init.gradle" "$@"
}
