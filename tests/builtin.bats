#!/usr/bin/env bats
# The built-in vocabulary.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "the built-in vocabulary's ids never change" {
	same "$(wptok vocab -v builtin --list | cksum)" '851548654 211953'
}

@test "falling back to the built-in vocabulary is announced, even with -q" {
	WPTOK_VOCAB='' gives 'Hello, world!\n' '2 13115 97 16 8556 5 3' -q -F ids
	has "$err" 'fit no pretrained model'
	gives 'Hello, world!\n' '2 13115 97 16 8556 5 3' -v builtin -F ids
	same "$err" ''
}
