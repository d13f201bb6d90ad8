#!/bin/bash
# check_neon.sh WPTOK ARM64_BUILD [CORPUS.xz...]: compare the NEON kernel with this machine's.
set -euo pipefail
native=$1 build=$2
shift 2

qemu-aarch64 "$build/wptok" --version | grep 'kernel neon'
qemu-aarch64 "$build/tests/unit/test_fast_path"
qemu-aarch64 "$build/tests/unit/test_dense"
qemu-aarch64 "$build/tests/unit/test_utf8"
for corpus in "$@"; do
	args=(-v builtin -F 'ids,words,offsets')
	xz -dc "$corpus" | awk 'NR % 10 == 0' >"$build/sample"
	"$native" "${args[@]}" -o "$build/expected" "$build/sample"
	qemu-aarch64 "$build/wptok" "${args[@]}" "$build/sample" | cmp - "$build/expected"
	echo "same: $corpus"
done
