#!/bin/sh
# Uses the bedplate command as a person would:  command.sh PROGRAM     in an empty directory
set -eu
program=$1
bedplate() { "$program" "$@"; }
fail() { echo "failed: $*" >&2; exit 1; }

# expect STATUS TEXT ARGUMENT...
expect() {
    wanted=$1 text=$2 status=0
    shift 2
    bedplate "$@" >said 2>&1 || status=$?
    if [ "$status" != "$wanted" ] || ! grep -qF -- "$text" said; then fail "bedplate $* gave $status: $(cat said)"; fi
}

seq 400000 >numbers
bedplate put a b --create -p main -f ../numbers -i numbers
printf 'a line to damage' | bedplate put b/ a --create -p main -s notes --seid 7
[ "$(bedplate put a b -p main -s notes <numbers)" = 8 ] || fail "the next Seid"
bedplate get a b -p main -f ../numbers | cmp - numbers
bedplate get a b -p main -s notes --seid 8 -o got && cmp got numbers
for unit in 1M 1MiB 1mb 1048576; do
    bedplate get a b -p main -f ../numbers --offset $unit --length 2K -o got
    tail -c +1048577 numbers | head -c 2048 | cmp - got
done

expect 0 main ls a b
expect 0 "$(printf 'file\t2688895\t../numbers')" ls a b -p main
expect 0 "$(printf '7\t16')" ls a b -p main -s notes
expect 0 "2 objects" stat a b
expect 0 '"next_seid":9,"objects":2,"bytes":2688911' stat a b --json
expect 0 "all sound" check a b
expect 0 "compacted" compact a b
for name in stat check ls get put backup salvage export import compact; do
    expect 0 "  bedplate $name " $name --help
done

expect 0 "copied 2 objects and 1 file," backup a b --to c d e --segment 64K
mkdir -p plain/lost+found
expect 0 exported export c d e --to plain/
expect 0 imported import f --from plain
bedplate get f -p main -f ../numbers | cmp - numbers
expect 0 copied backup f --to hot --to-cold cold --to-capacity 64M
expect 0 "cold tier" stat hot --cold cold
expect 0 compacted compact hot --cold cold --capacity 64M

expect 2 "already holds a store" backup a b --to f
expect 2 "is not empty" export a b --to plain
expect 2 "no partition named absent" ls a b -p absent
expect 2 "no object at Seid 3" get a b -p main -s notes --seid 3
expect 2 "a size is" stat a b --memory 1X
expect 2 "bedplate: " check a
expect 2 "bedplate: " put nowhere -p main -f key -i numbers
mkdir mistake
expect 2 "bedplate: " compact f --cold mistake --capacity 64M
expect 2 "no cold tier" put f --create --cold mistake --capacity 64M -p main -f key -i numbers
expect 2 "name is 1 to 255" put nowhere --create -p '' -f key -i numbers
expect 2 "--seid" put nowhere --create -p main -s notes --seid 0 -i numbers
expect 2 "bedplate backup <DIR>... --to <DIR>..." backup --to nowhere a b
mv plain/partitions/main/files outside && ln -s "$PWD/outside" plain/partitions/main/files
expect 2 "is a symbolic link" import nowhere --from plain
if [ -e nowhere ] || ! rmdir mistake; then fail "a refused command left something"; fi

printf damage | dd of=d/root.1 bs=1 seek=40 conv=notrunc 2>/dev/null
expect 1 "one of two copies: offset 0 of d/root.1 is damaged" check c d e
expect 0 compacted compact c d e
expect 0 "all sound" check c d e

grep -abo 'a line to damage' f/* | while IFS=: read -r file offset _; do
    printf A | dd of="$file" bs=1 seek="$offset" conv=notrunc 2>/dev/null
done
expect 1 "damaged: partition main, Space notes, Seid 7" check f
expect 2 "Seid 7" backup f --to g
expect 2 "never finished" ls g
expect 1 "salvaged 1 object and 1 file," salvage f --to h
expect 0 "all sound" check h
bedplate get h -p main -s notes --seid 8 | cmp - numbers
