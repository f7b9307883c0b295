#!/bin/sh
# junit.sh OUTPUT CLASS_PATH COVERAGE JVM_OPTION... gradus.core.RunTests OPTION...
# Starts the JVM again, for the tests that are left, each time that a test ends it.
# shellcheck source=harness/java/common.sh
. "$GRADUS_JAVA/common.sh"
output=$GRADUS_JAVA_STATE/$1 libraries=$2 coverage=$3
shift 3
[ ! -f "$output/class-path" ] || libraries=$(cat "$output/class-path")
find_class_path core
class_path=$class_path:$output/test:$output/main${libraries:+:$libraries}
[ "$coverage" = no ] || set -- "-javaagent:$GRADUS_JAVA_CACHE/java-coverage/jacocoagent.jar=\
destfile=$output/coverage.exec,excludes=org.junit.*:org.opentest4j.*:gradus.core.*" "$@"
rm -rf "$output/progress" "$output/coverage.exec"

send_token
while :; do
    rm -rf "$output/running"
    echo "$token" | start_java -ea -Xmx512m "$@" "--output=$output"
    printf '\n{"token": "%s", "event": "exit", "code": %d}\n' "$token" $? >"$GRADUS_JAVA_CHANNEL"
    [ -s "$output/running" ] || break
    cat "$output/running" >>"$output/progress"
done
