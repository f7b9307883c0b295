#!/bin/bash
# What go-autograder does between laying out the tree and testing it, as root in /autograder. It
# writes results/missing only if the teacher's script does not exit. See
# src/formats/go_autograder/workspace.c.

# A file, so that a server which the script leaves running holds no pipe open.
exec >results/stdout 2>&1
mkdir -p "$GRADUS_GO_STATE"
find source/submission -type d -exec chmod 1777 {} + -o -type f -exec chmod 0755 {} +

declare -A gradus_before
for gradus_name in $(compgen -e); do gradus_before[$gradus_name]=${!gradus_name}; done
export GOPATH=/autograder/source

gradus_save_exports() {
    local name
    for name in $(compgen -e); do
        case $name in HOME | USER | LOGNAME | PWD | OLDPWD | SHLVL | _) continue ;; esac
        [[ -v gradus_before[$name] && ${gradus_before[$name]} == "${!name}" ]] ||
            printf 'export %s=%s\n' "$name" "'${!name//\'/\'\\\'\'}'"
    done
}

gradus_list_missing() {
    local path
    while IFS= read -r path; do
        [[ -e source/submission/$path ]] || printf '%s\n' "$path"
    done <"$GRADUS_GO_STATE/required"
}

mv required "$GRADUS_GO_STATE/required"
if [[ -f source/custom_run_autograder.sh ]]; then
    # shellcheck source=/dev/null
    source source/custom_run_autograder.sh
fi

set +eu
unset IFS
umask 022
cd /autograder || exit
gradus_save_exports >"$GRADUS_GO_STATE/exports"
gradus_list_missing >results/missing
PATH=/usr/bin:/bin
rm -f source/{autograder.config.json,custom_run_autograder.sh,custom_setup.sh}
find source/replacement_files -name '*_test.go' -delete
chmod 700 results
exit 0
