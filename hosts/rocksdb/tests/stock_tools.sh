#!/bin/sh
# Preloads the library, which is the argument, into the distribution's db_bench, ldb and sst_dump.
set -eu
library=$1
needed=$(ldd "$library" | grep -o 'librocksdb[^ ]*' | head -1)
for name in db_bench ldb sst_dump; do
    ldd "$(command -v $name)" 2>/dev/null | grep -qF "$needed " || { echo "No $name uses $needed"; exit 77; }
done
tool() {
    name=$1
    shift
    LD_PRELOAD=$library "$name" --fs_uri="bedplate://a,b${settings:-}" "$@"
}
bench() { tool db_bench --db=db --num=20000 --write_buffer_size=500000 --seed=1 "$@" 2>&1; }

bench --benchmarks=filluniquerandom,compact,readrandom --reads=2000 | grep '(2000 of 2000 found)'
bench --benchmarks=multireadrandom --use_existing_db --multiread_batched --batch_size=50 --reads=2000 |
    grep '(2000 of 2000 found)'
test -z "$(find db -name '*.sst')"
test -n "$(find a -name '*.g[0-9]*')"
test -n "$(find b -name '*.g[0-9]*')"

tool ldb --db=db put hello world
tool ldb --db=db checkpoint --checkpoint_dir=saved
tool ldb --db=saved checkconsistency | grep OK
tool ldb --db=db backup --backup_dir=backup
ldb --db=native restore --backup_dir=backup
ldb --db=native get hello | grep world

settings='?read_only=1'
tool ldb --db=saved get hello | grep world
tool sst_dump --file=saved --command=scan --output_hex | grep -c ' => ' | grep -x 20001
