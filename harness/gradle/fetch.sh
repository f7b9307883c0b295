#!/bin/sh
# Run by `gradus env build` in the teacher's project, less its Java sources. Fetches the Gradle that
# the wrapper names, and all that the build depends on.
set -eu
GRADUS_GRADLE=/gradus/harness/gradle
# shellcheck source=harness/gradle/common.sh
. "$GRADUS_GRADLE/common.sh"

wrapper_setting() {
    [ ! -e gradle/wrapper/gradle-wrapper.properties ] ||
        sed -n "s/^$1 *[=:] *//p" gradle/wrapper/gradle-wrapper.properties | tr -d '\\\r '
}

fetch_gradle() {
    url=$(wrapper_setting distributionUrl)
    case $url in
    '') url=https://services.gradle.org/distributions/gradle-8.11.1-bin.zip ;;
    *:*) ;;
    *) url=file://$PWD/gradle/wrapper/$url ;;
    esac
    if ! curl -fsSL --connect-timeout 20 -o /tmp/gradle.zip "$url"; then
        echo "Gradle cannot be fetched from $url."
        echo "Set distributionUrl in gradle/wrapper/gradle-wrapper.properties to a copy that this machine can reach."
        exit 1
    fi
    sum=$(wrapper_setting distributionSha256Sum)
    if [ -n "$sum" ] && ! echo "$sum  /tmp/gradle.zip" | sha256sum --check --status; then
        echo "$url does not have the distributionSha256Sum that the wrapper gives."
        exit 1
    fi
    unzip -q /tmp/gradle.zip -d /tmp/gradle
    mv /tmp/gradle/* "$store/gradle"
    chmod +x "$store/gradle/bin/gradle"
}

# Java does not read the usual variables.
pass_proxy() {
    [ -n "$2" ] || return 0
    address=${2#*://}
    address=${address%%/*}
    case $address in *@*)
        login=${address%@*}
        echo "systemProp.$1.proxyUser=${login%%:*}"
        echo "systemProp.$1.proxyPassword=${login#*:}"
        address=${address##*@}
        ;;
    esac
    echo "systemProp.$1.proxyHost=${address%:*}"
    case $address in *:*) echo "systemProp.$1.proxyPort=${address##*:}" ;; esac
    echo "systemProp.$1.nonProxyHosts=localhost|127.*|$(echo "${no_proxy:-${NO_PROXY:-}}" | tr , '|')"
}

if ! command -v javac || ! command -v curl || ! command -v unzip; then
    apt-get install --no-install-recommends default-jdk-headless curl unzip ca-certificates
fi
export GRADLE_USER_HOME=/tmp/gradle-home
mkdir -p "$store/cache" "$store/jdks" "$GRADLE_USER_HOME/caches/modules-2"
fetch_gradle
{
    pass_proxy http "${http_proxy:-${HTTP_PROXY:-}}"
    pass_proxy https "${https_proxy:-${HTTPS_PROXY:-}}"
} >"$GRADLE_USER_HOME/gradle.properties"

# A plugin may fetch its tool only when its task runs. Without sources a task may also fail, so the
# prepare stage has the last word: it builds the whole project offline.
run_gradle --no-daemon --project-cache-dir /tmp/gradle-project --continue :gradusFetch build ||
    [ -e "$GRADLE_USER_HOME/fetched" ]

mv "$GRADLE_USER_HOME/caches/modules-2" "$store/cache"
find "$store/cache" \( -name '*.lock' -o -name gc.properties \) -delete
[ ! -d "$GRADLE_USER_HOME/jdks" ] ||
    find "$GRADLE_USER_HOME/jdks" -mindepth 1 -maxdepth 1 -type d -exec mv -t "$store/jdks" {} +
date +%s.%N >"$store/stamp"
chmod -R a+rX "$store"
