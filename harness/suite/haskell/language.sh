# shellcheck shell=sh disable=SC2154 # prepare.sh and run.sh set the variables
# The harness is a package, so that GHC's interpreter loads it compiled, as it does tasty.

identify() {
    need ghc ghc ghc --numeric-version
    need tasty-discover tasty-discover command -v tasty-discover
    for library in tasty tasty-hunit tasty-quickcheck; do
        need "$library" "libghc-$library-dev" ghc-pkg field "$library" id,abi
    done
}

fill() {
    set -- base containers directory stm unix tasty tasty-quickcheck
    library=$cache/libHSgradus-ghc$(ghc --numeric-version).so
    # shellcheck disable=SC2046 # a list of words
    try ghc -package-env - -hide-all-packages $(printf ' -package %s' "$@") -this-unit-id gradus \
        -dynamic -shared -fPIC -hisuf dyn_hi -odir objects -hidir "$cache" -o "$library" "$source/Gradus/Suite.hs"
    cp "$cache/Gradus/Suite.dyn_hi" "$cache/Gradus/Suite.hi"
    try ghc-pkg init "$cache/packages"
    try ghc-pkg --package-db "$cache/packages" register --force - <<END
name: gradus
version: 1
id: gradus
key: gradus
exposed: True
exposed-modules: Gradus.Suite
import-dirs: \${pkgroot}
library-dirs: \${pkgroot}
dynamic-library-dirs: \${pkgroot}
hs-libraries: HSgradus
depends: $(for name; do ghc-pkg field --simple-output "$name" id; done | tr '\n' ' ')
END
    for name in gradus base QuickCheck tasty tasty-hunit tasty-quickcheck; do
        ghc-pkg --global --package-db "$cache/packages" field --simple-output "$name" exposed-modules
    done | tr -s ', ' '\n' | grep '^[A-Z]' | tr . / >"$cache/reserved"
    try interpret -e 'seq Gradus.Suite.main ()'
}

interpret() {
    ghc -ignore-dot-ghci -package-env - -no-user-package-db -package-db "$cache/packages" -package gradus \
        -w -fforce-recomp -fno-diagnostics-show-caret "$@"
}

start() {
    # GHC prefers a source file to a package's module of the same name.
    folder=$(dirname "./$1")
    while read -r module; do
        for path in "$module.hs" "$module.lhs" "$folder/$module.hs" "$folder/$module.lhs"; do
            [ ! -e "$path" ] || rm -f "$path"
        done
    done <"$cache/reserved"
    tasty-discover "./$1" _ "$state/Main.hs" "--modules=${1##*/}" </dev/null &&
        GRADUS_SUITE_STATE=$state interpret +RTS "-M${GRADUS_SUITE_HEAP_MIB}m" -RTS -outputdir "$state" \
            -i "-i$folder" -i. "$state/Main.hs" -e 'Gradus.Suite.main tests'
}
