#!/bin/sh
# ask.sh JOB FILE [FILE]
# Hands a submission's SQL to gradus_sql/serve.py and prints its answer. Status 3 means that the file it names is missing.
job=$1 number=0
shift
for file; do
    [ -f "./$file" ] || { printf %s "$file" && exit 3; }
done
for file; do
    number=$((number + 1))
    head -c 1048577 "./$file" >"$GRADUS_SQL_LINK/file-$number" || exit
done
echo "$job $number" >"$GRADUS_SQL_LINK/request" && exec cat "$GRADUS_SQL_LINK/answer"
