#!/bin/sh
# run.sh PART CLASS ARGUMENT...
# shellcheck source=harness/java/common.sh
. "$GRADUS_JAVA/common.sh"
find_class_path "$1"
class=gradus.$1.$2
shift 2
start_java "$class" "$@"
