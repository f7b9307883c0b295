# shellcheck shell=sh disable=SC2154 # prepare.sh and run.sh set the variables

identify() {
    need racket racket racket --version
    need rackunit racket racket -U -l racket/base -e '(collection-file-path "main.rkt" "rackunit")'
    stat -L -c '%n %s %Y' "$(command -v racket)"
}

# Without the source, Racket takes the compiled file whatever its date.
fill() {
    cp "$source/suite.rkt" "$cache"
    try racket -U -l- raco make "$cache/suite.rkt"
    rm "$cache/suite.rkt"
}

start() {
    racket -U -u "$cache/suite.rkt" "$1" "$2" "$state"
}
