#!/bin/sh
# The stock shell loads the library, and its databases last. Usage: shell.sh LIBRARY_DIRECTORY
set -eu
command -v sqlite3 >/dev/null || exit 77
export LD_LIBRARY_PATH="$1"
uri='file:shop?vfs=bedplate&store=a,b'
shell() { sqlite3 -bail :memory: '.load libbedplate_sqlite' "$@"; }

sqlite3 old.db 'PRAGMA journal_mode=WAL' 'CREATE TABLE t AS SELECT 40 AS k' >/dev/null
shell ".open $uri" '.restore old.db' 'INSERT INTO t VALUES(2)' '.backup new.db'
[ "$(shell '.load libbedplate_sqlite' ".open $uri" .vfsname 'SELECT sum(k) FROM t' | xargs)" = 'bedplate 42' ]
[ "$(sqlite3 new.db 'SELECT sum(k) FROM t')" = 42 ]

echo "sqlite3 :memory: '.load libbedplate_sqlite' '.open $uri' 2>second.log; true" >second.sh
shell ".open $uri" '.system sh second.sh'
grep -q 'database is locked' second.log
[ "$(echo *)" = 'a b new.db old.db second.log second.sh' ]
