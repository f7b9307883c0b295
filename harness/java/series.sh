#!/bin/sh
# series.sh PART CLASS ARGUMENT...
# Runs a class that uses gradus.core.Series, and starts the JVM again each time that a job ends it.
# shellcheck source=harness/java/common.sh
. "$GRADUS_JAVA/common.sh"
find_class_path "$1"
class=gradus.$1.$2 next=$GRADUS_JAVA_STATE/next from=0
shift 2
mkdir -p "$GRADUS_JAVA_STATE"

# In a prepare stage the channel is a plain file, so every writer appends.
send_token
while :; do
    rm -f "$next"
    echo "$token" | start_java -Xmx512m "$class" "--next=$next" "--from=$from" "$@"
    code=$?
    printf '\n{"token": "%s", "event": "exit"}\n' "$token" >>"$GRADUS_JAVA_CHANNEL"
    [ -s "$next" ] || exit "$code"
    read -r from <"$next"
done
