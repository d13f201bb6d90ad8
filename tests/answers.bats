#!/usr/bin/env bats
# Hugging Face's stored results for made-up models of every family.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "the reference path and the fast path give Hugging Face's ids, words, offsets and text" {
	answers check
}
