#!/bin/bash
# Kills examples/host_log.c again and again. Each restart must find every event that was acknowledged.
set -eu
program=$1
mkfifo events
for after in 1 17 49 130 333; do
    "$program" log 1000000000 >events &
    writer=$!
    lines=0
    while read -r _ count; do
        acknowledged=$count
        if [ "$((lines++))" -eq "$after" ]; then kill -9 "$writer"; fi
    done <events
    wait "$writer" || test $? -eq 137
    recovered=$("$program" log 0 | cut -d ' ' -f 2)
    echo "acknowledged $acknowledged, recovered $recovered"
    test "$acknowledged" -ge "$after"
    test "$recovered" -eq "$acknowledged" || test "$recovered" -eq "$((acknowledged + 1))"
done
