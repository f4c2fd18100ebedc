#!/bin/bash
# Imports a tree onto three drives, is killed twice on the way, resumes, and extracts the same tree.
#   archive.sh PROGRAM        in an empty directory
# ARCHIVE_LARGE_MIB sets the large file's size, and ARCHIVE_TREE adds a real tree, such as /usr/include.
set -eu
archive=$1
drives=(a "drive b" c/)

fail() { echo "archive.sh: $*" >&2; exit 1; }

# Kills an import once it prints a line that matches. More names follow than a pipe holds, and none
# is read, so the import cannot have finished.
kill_import_at() {
    "$archive" import tree "${drives[@]}" >names &
    local import=$! line status=0
    {
        # shellcheck disable=SC2053 # It is a pattern.
        while read -r line && [[ $line != $1 ]]; do :; done
        kill -9 $import
        wait $import || status=$?
    } <names 2>/dev/null
    [ $status = 137 ] || fail "the import ended with status $status before it was killed"
    ! "$archive" extract partial "${drives[@]}" 2>error || fail "an unfinished import was extracted"
    grep -q "did not finish" error || fail "$(cat error)"
}

finish_and_compare() {
    "$archive" import tree "${drives[@]}" >output
    tail -n 1 output
    "$archive" extract "$1" c a "drive b"
    diff -r --no-dereference tree "$1"
}

mkfifo names
mkdir -p tree/{1-first,3-last,empty,odd/deep/deeper}
long=$(printf '%0200d' 0)
for number in {1000..1599}; do
    echo "first $number" >"tree/1-first/$number"
    echo "last $number" >"tree/3-last/$long$number"
done
head -c $((${ARCHIVE_LARGE_MIB:-12} * 1048576 + 12345)) /dev/urandom >tree/2-large
for bytes in 0 1 4096 32768 32769 65537 300000; do head -c $bytes /dev/urandom >tree/odd/$bytes; done
# shellcheck disable=SC2016 # That name must not be expanded.
for name in 'a space' $'new\nline' $'\xff\xfe' -rf ... '$(x)'; do echo "$name" >"tree/odd/deep/$name"; done
ln -s ../1-first tree/odd/to-directory
ln -s ../../nowhere tree/odd/dangling
chmod 751 tree/odd/1
[ -z "${ARCHIVE_TREE:-}" ] || cp -a "$ARCHIVE_TREE" tree/2-real

kill_import_at '*/1400'
kill_import_at '*/2-large'
finish_and_compare out
stored=$(sed -n '$s/.* \([0-9]*\) stored already.*/\1/p' output)
[ "$stored" -ge 512 ] || fail "the import resumed from $stored entries, and 512 were committed"
[ "$(stat -c '%a %y' tree/odd/1)" = "$(stat -c '%a %y' out/odd/1)" ] || fail "a mode or time was lost"
[ "$("$archive" list "${drives[@]}" | wc -l)" = "$(find tree -mindepth 1 -printf . | wc -c)" ] ||
    fail "the list does not have a line for each entry"
case ${BEDPLATE_IO:-} in
uring) grep -q 'io_uring: yes' output ;;
blocking) grep -q 'io_uring: no' output ;;
esac || fail "the stats do not show the back end that was asked for"
rm -r out

# A later import catches up with a tree that shrank, in which a file became a directory, and in which
# another changed but kept its size and time.
touch -r tree/1-first/1000 time
echo "other 1000" >tree/1-first/1000
touch -r time tree/1-first/1000
rm -r tree/odd/deep tree/odd/1
mkdir tree/odd/1
finish_and_compare changed
