#!/usr/bin/env bats
# Threads, pipes and the standard descriptors.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "output is the same for every kernel, thread count and read size" {
	mixed_text 3000 >text
	args=(-F 'ids,words,offsets,record' -q)
	WPTOK_SIMD=plain wptok -j1 "${args[@]}" text >expected
	same "$(($(wc -l <expected)))" 3000
	for kernel in '' portable; do
		for run in 1:1000000 2:4096 7:61; do
			export WPTOK_SIMD=$kernel WPTOK_BATCH_BYTES=${run#*:}
			wptok -j"${run%:*}" "${args[@]}" text | cmp - expected
			wptok -j"${run%:*}" "${args[@]}" < <(cat text) | cmp - expected
		done
	done
}

@test "the first error is reported on any thread count, after every earlier row" {
	{ mixed_text 2000 && printf '\xff\n' && mixed_text 500 && printf '\xff\n'; } >text
	for threads in 1 4; do
		WPTOK_BATCH_BYTES=512 fails 1 'text:2001: invalid UTF-8' '' -j$threads -F record text
		same "$out" "$(seq 0 1999)"
	done
}

@test "heavily padded rows stay in order across threads" {
	yes '' | head -n 9000 >text
	wptok -j3 -n 512 -F record,mask text | cut -f1 | cmp - <(seq 0 8999)
}

@test "rows are written as soon as the input pauses" {
	mkfifo to from
	wptok -j2 -F ids <to >from 3>&- &
	exec 5>to 6<from
	for word in one:14 two:15; do
		echo "${word%:*}" >&5
		read -r -t 20 row <&6
		same "$row" "2 ${word#*:} 3"
	done
	exec 5>&-
	wait $!
}

@test "an error ends the run even while the input stays open" {
	mkfifo to
	exec 5<>to
	printf 'one\n\xff\n' >&5
	WPTOK_BATCH_BYTES=6 run -1 timeout 20 wptok -j2 to
	has "$output" 'to:2: invalid UTF-8'
}

@test "a closed pipe ends wptok quietly, by SIGPIPE" {
	# shellcheck disable=SC2016
	run -0 bash -c 'trap "" PIPE; yes one 2>/dev/null | wptok -F ids | head -n 1; echo ${PIPESTATUS[1]}'
	same "$output" $'2 14 3\n141'
}

@test "a full disk is an error" {
	[ -w /dev/full ] || skip 'no /dev/full'
	run -1 bash -c 'echo one | wptok >/dev/full'
	same "$output" 'wptok: stdout: No space left on device'
	run -1 bash -c 'wptok --help >/dev/full'
}

@test "a closed standard error does not fail a run whose file is in place" {
	run -0 bash -c 'set -o pipefail; { sleep 0.2 && echo one two; } | wptok -n 3 -F ids -o out 2>&1 | true'
	same "$(<out)" '2 14 3'
}

@test "the default thread count honours a cgroup's quota" {
	[ "$(nproc)" -gt 1 ] || skip 'needs two CPUs'
	mkdir -p proc/self sys/fs/cgroup/{a/b,cpu}
	echo '0::/a/b' >proc/self/cgroup
	echo 'max 100000' >sys/fs/cgroup/a/b/cpu.max
	same "$("$BUILD/tests/unit/test_cpus" .)" "$(nproc)"
	echo '50000 100000' >sys/fs/cgroup/a/cpu.max
	same "$("$BUILD/tests/unit/test_cpus" .)" 1
	echo '3:cpu,cpuacct:/docker/x' >proc/self/cgroup
	echo 100000 | tee sys/fs/cgroup/cpu/cpu.cfs_{quota,period}_us
	same "$("$BUILD/tests/unit/test_cpus" .)" 1
}
