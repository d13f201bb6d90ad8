#!/usr/bin/env bats
# Progress on a terminal.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "slow work shows progress on a terminal, unless quiet" {
	slow='(echo one; sleep 1.3; echo two)'
	run -0 on_terminal "$slow | wptok >out"
	has "$output" 'MB/s'
	run -0 on_terminal "$slow | wptok -q >out"
	same "$output" ''
}

@test "progress through a file shows the share done and the time left" {
	mixed_text 9000 >text
	run -0 on_terminal 'wptok -j1 -n 512 text | { sleep 1.3; cat; } >out'
	has "$output" '% done, '
	has "$output" ' left'
}
