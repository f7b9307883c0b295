#!/bin/sh
# mutants.sh identify | make OUTPUT | run OUTPUT CLASS_PATH [PLAN]
# The first two are the prepare stage that makes the mutants of the teacher's solution.
# shellcheck source=harness/java/common.sh
. "$GRADUS_JAVA/common.sh"
stage=$1 output=$GRADUS_JAVA_STATE/${2-}
find_class_path mutation

case $stage in
identify)
    sh "$GRADUS_JAVA/prepare.sh" identify core && sh "$GRADUS_JAVA/prepare.sh" identify mutation &&
        find files -type f -exec sha256sum {} + | sort
    ;;
make) start_java gradus.mutation.MakeMutants "$output/main" cache/plan ;;
run)
    class_path=$class_path${3:+:$3}
    shift 3
    send_token
    echo "$token" | start_java -Xmx512m gradus.mutation.RunMutants "$output" "$@"
    ;;
esac
