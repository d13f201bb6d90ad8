#!/bin/bash
# Run these bats files, as many at once as there are CPUs, and close with a count of them.
set -o pipefail

# A suite started in the background or under nohup inherits ignored signals.
# wptok leaves those ignored, and a shell cannot restore them.
with_default_signals() {
	python3 -c '
import os, signal, sys
for number in signal.SIGHUP, signal.SIGINT, signal.SIGPIPE, signal.SIGTERM, signal.SIGXFSZ:
    signal.signal(number, signal.SIG_DFL)
os.execvp(sys.argv[1], sys.argv[1:])' "$@"
}

# Each file's report comes out whole, and the largest files start first.
# shellcheck disable=SC2012,SC2016
ls -S "$@" | with_default_signals xargs -P "$(getconf _NPROCESSORS_ONLN)" -I{} \
	sh -c 'report=$(bats --tap "$1" 2>&1); status=$?; printf "# %s\n%s\n" "$1" "$report"; exit $status' sh {} | awk '
	{ print; fflush() }
	/^ok .*# skip/ { skipped++; next }
	/^ok / { passed++ }
	/^not ok / { failed++ }
	END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped }'
