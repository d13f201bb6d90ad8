#!/bin/sh
# cold.sh COMMAND...: run it with a model cache of its own, which is empty.
WPTOK_CACHE=$(mktemp -d) && export WPTOK_CACHE || exit
trap 'rm -rf "$WPTOK_CACHE"' EXIT
"$@"
