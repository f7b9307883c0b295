#!/bin/sh
# A prepare stage: `identify` or `fill`. It makes cache/, a compiled copy of this folder, so that no
# submission pays for compiling it. Put cache/bin on PATH.
set -eu
here=${0%/*}
validation=$here/../python/gradus_validation

if [ "$1" = identify ]; then
    python3 -I -c 'import sys
if sys.version_info < (3, 11):
    sys.exit("graderutils exercises need Python 3.11 or later")
print(sys.version)'
    find "$here" "$validation" -type f -exec cat {} + | cksum
else
    mkdir -p cache
    cp -R "$here/." cache
    chmod u+w cache
    cp -R "$validation" cache
    chmod -R u+w cache
    python3 -I -m compileall -q --invalidation-mode unchecked-hash cache
fi
