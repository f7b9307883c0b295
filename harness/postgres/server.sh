#!/bin/sh
# server.sh identify|fill   The prepare stage that makes the data folder.
# server.sh start [admin]   Starts a server on a copy of it, with its socket in $PGHOST. With `admin` the superuser
#                           may connect too, so nothing submitted may reach that folder.

fail() {
    echo "$*" >&2
    exit 1
}

# Debian keeps the server's programs off PATH.
find_programs() {
    initdb=$(command -v initdb || printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -n 1)
    [ -x "$initdb" ] ||
        fail "the tests need PostgreSQL, which is not installed: install it with \`sudo apt install postgresql\`"
    bin=$(dirname "$(readlink -f "$initdb")")
}

identify() {
    find_programs
    stat -c '%n %s %Y' "$bin/postgres"
    cat "$GRADUS_POSTGRES/server.sh" "$GRADUS_POSTGRES/postgresql.conf"
}

try() {
    "$@" >log 2>&1 || fail "PostgreSQL does not work in the sandbox: $(grep -i -m 1 -E 'error|fatal' log)"
}

fill() {
    find_programs
    mkdir cache
    echo "$bin" >cache/bin
    try "$bin/initdb" --pgdata=cache/data --username=admin --auth=trust --encoding=UTF8 --locale=C.UTF-8 \
        --wal-segsize=1 --no-sync
    cp "$GRADUS_POSTGRES/postgresql.conf" cache/data/
    echo "local all $PGUSER trust" >cache/data/pg_hba.conf
    # Every submission copies the folder, so the databases that it can do without go.
    try "$bin/postgres" --single -D cache/data -c exit_on_error=on template1 <<SQL
ALTER DATABASE template0 IS_TEMPLATE false
DROP DATABASE template0
DROP DATABASE postgres
REVOKE CONNECT ON DATABASE template1 FROM PUBLIC
CREATE ROLE $PGUSER LOGIN
CREATE DATABASE $PGDATABASE OWNER $PGUSER
SQL
    # After a clean stop the write-ahead log is not needed.
    try "$bin/pg_resetwal" cache/data
}

start() {
    read -r bin <"$GRADUS_POSTGRES_CACHE/bin"
    data=$HOME/postgres
    { cp -R "$GRADUS_POSTGRES_CACHE/data" "$data" && chmod 700 "$data"; } || exit
    [ "$1" != admin ] || echo "local all admin trust" >>"$data/pg_hba.conf"
    "$bin/postgres" -D "$data" -k "$PGHOST" </dev/null >"$data/log" 2>&1 &
    until grep -qs '^ready' "$data/postmaster.pid"; do
        kill -0 $! 2>/dev/null || fail "PostgreSQL stopped: $(grep -m 1 -E 'FATAL|PANIC|root' "$data/log")"
        sleep 0.005
    done
}

case $1 in
identify) identify ;;
fill) fill ;;
start) start "${2-}" ;;
esac
