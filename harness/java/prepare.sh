#!/bin/sh
# prepare.sh identify|fill PART
# The prepare stage that compiles one part of the harness.
stage=$1 part=$2
# shellcheck source=harness/java/common.sh
. "$GRADUS_JAVA/common.sh"

fail() {
    echo "$*" >&2
    exit 1
}

check_release() {
    installed=$(javac -version 2>&1 | sed -n 's/^javac \([0-9]*\).*/\1/p')
    [ "${installed:-0}" -ge "$1" ] ||
        fail "the assignment needs Java $1, but $installed is installed: pass a newer JDK's folder with --path"
}

identify() {
    { command -v javac && command -v java; } >/dev/null ||
        fail "the tests need 'javac', which is not in the sandbox: install it with" \
            "\`sudo apt install default-jdk-headless\`, or pass the folder that it is installed in with --path"
    while read -r jar package; do
        stat -L -c '%n %s %Y' "/usr/share/java/$jar" 2>/dev/null || [ -z "$package" ] ||
            fail "the tests need '$jar', which is not installed: install it with \`sudo apt install $package\`"
    done <"$GRADUS_JAVA/gradus/$part/jars"
    [ -z "${GRADUS_JAVA_RELEASE-}" ] || check_release "$GRADUS_JAVA_RELEASE"
    program=$(readlink -f "$(command -v java)")
    stat -L -c '%n %s %Y' "$program" "${program%/bin/java}/lib/modules" 2>/dev/null
    cd "$GRADUS_JAVA" && find ./*.sh warm "gradus/$part" -type f -exec sha256sum {} + | sort
}

# try WHAT COMMAND...
try() {
    what=$1
    shift
    "$@" >log 2>&1 || fail "$what does not work in the sandbox: $(head -n 3 log | tr '\n' ' ')"
}

# Archives the classes that compiling and testing load, so that later JVMs need not parse them.
share_classes() {
    jars=$1 class_path=$1:cache/classes
    try javac java -XX:DumpLoadedClassList=compiling -cp "$class_path" gradus.core.Compile \
        --output=warm "--test=$GRADUS_JAVA/warm"
    echo warm | GRADUS_JAVA_CHANNEL=/dev/null try JUnit java -XX:DumpLoadedClassList=testing \
        -cp "$class_path:warm/test" gradus.core.RunTests --output=warm || exit
    # Newer JVMs number the lines of each list, and two lists would clash.
    sed -e '/ source: /d' -e 's/ id: .*//' compiling testing | awk '!seen[$0]++' >loaded
    # shellcheck disable=SC2086 # a list of words
    java $JAVA_FLAGS -Xshare:dump -XX:SharedClassListFile=loaded -XX:SharedArchiveFile=cache/shared.jsa \
        -cp "$jars" >log 2>&1 || rm -f cache/shared.jsa
}

fill() {
    mkdir -p cache/classes
    find_class_path "$part"
    try javac javac -J-XX:TieredStopAtLevel=1 -proc:none -encoding UTF-8 -cp "$class_path" -d cache/classes \
        "$GRADUS_JAVA/gradus/$part"/*.java
    case $part in
    core)
        mkdir -p cache/classes/META-INF/services
        echo gradus.core.Resumption >cache/classes/META-INF/services/org.junit.jupiter.api.extension.Extension
        share_classes "${class_path%:*}"
        ;;
    jdbc) install -D "$GRADUS_JAVA/gradus/jdbc/driverconfig.properties" -t cache/classes/org/postgresql ;;
    coverage) cd cache && jar xf /usr/share/java/org.jacoco.agent.jar jacocoagent.jar ;;
    esac
}

case $stage in
identify) identify ;;
fill) fill ;;
esac
