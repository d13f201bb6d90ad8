#!/bin/bash
# Run these bats files, and close with a count of them.  Some tests wait, so one more runs than there are CPUs.
set -o pipefail

# The largest files start first.
# shellcheck disable=SC2011,SC2012
ls -S "$@" | xargs -P "$(($(getconf _NPROCESSORS_ONLN) + 1))" -I{} python3 "$(dirname "$0")/run_bats_file.py" {} | awk '
	{ print; fflush() }
	/^ok .*# skip/ { skipped++; next }
	/^ok / { passed++ }
	/^not ok / { failed++ }
	END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped }'
