#!/usr/bin/env bats
# --overlap.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "windows repeat the overlap, and lose nothing" {
	gives 'one two three four five six\n\n' '2 14 15 16 3|0|0/2 16 17 18 3|0|1/2 18 19 3 0|0|2/2 3 0 0 0|1|0' \
		-n 5 --overlap 1 -F ids
	same "$err" ''
}

@test "in a pair the second text slides, and --max-first caps the first" {
	gives 'red blue\tone two three\n' '2 24 3 14 15 3|0|0/2 24 3 16 3|0|1' -p -n 6 --no-pad --overlap 0 --max-first 1 -F ids
	same "$err" 'wptok: 1 record truncated'
	fails 1 'stdin:1: the first text' 'a b c\tone two\n' -p -n 7 --overlap 1
	has "$err" --max-first
	fails 2 '--overlap must be less than the 3 tokens' '' -n 5 --overlap 3
	fails 2 'cannot be used with --overlap' '' -n 5 --overlap 1 --truncate error
	fails 2 'needs a pair' '' -n 5 --overlap 1 --max-first 1
}
