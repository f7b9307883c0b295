#!/bin/sh
# Shows the compiler's view of C files: c-uses.sh COMPILER [FLAG...]
#   GRADUS_FILES  patterns, one a line      GRADUS_GIVEN  paths to pass over, one a line
#   GRADUS_NAMES  the forbidden functions, joined by |
#
# For each file it prints the preprocessed text, with its #include lines, and then the assembly, each followed by a
# NUL. Between the two, every forbidden name gets a prefix. The compiler thus works out which uses are of an outside
# function, and neither optimises them away nor mixes them with the calls that it adds itself.
set -u
text=$(mktemp) || exit
trap 'rm -f "$text"' EXIT
IFS='
'

# The C library gives some functions another symbol, and makes a macro of assert.
rename() {
    LC_ALL=C sed -E -e 's/^# *include.*//' -e '/^#/b' -e 's/__asm__ *\("" "[^"]*"\)//' \
        -e "s/\\b(__builtin_)?($GRADUS_NAMES)\\b/gradus_use_\\2/g" -e "s/\\b__($GRADUS_NAMES)_fail\\b/gradus_use_\\1/g"
}

for file in $GRADUS_FILES; do
    case "$IFS$GRADUS_GIVEN$IFS" in *"$IFS$file$IFS"*) continue ;; esac
    case $file in *[*?[]*) [ -e "$file" ] || continue ;; esac
    "$@" -w -g0 -O0 -U_FORTIFY_SOURCE -D__NO_CTYPE -E -dI -x c "./$file" >"$text" || exit
    cat "$text"
    printf '\0'
    if [ -n "$GRADUS_NAMES" ]; then
        # The student is shown the errors of the text as it was, which say nothing of the prefix.
        rename <"$text" | "$@" -w -Wno-implicit-function-declaration -Wno-int-conversion -g1 -O0 -fno-lto \
            -fno-builtin -fno-verbose-asm -fdebug-prefix-map="$PWD=." -S -o - -x cpp-output - 2>/dev/null ||
            { "$@" -w -fsyntax-only -x c "./$file"; exit 1; }
    fi
    printf '\0'
done
