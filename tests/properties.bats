#!/usr/bin/env bats
# The property tests in unit/.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "the fast path equals the reference path on random models and texts" {
	skip_if_checking_threads
	"$BUILD/tests/unit/test_fast_path"
}

@test "and on small alphabets, where merges compete and scores nearly tie" {
	skip_if_checking_threads
	"$BUILD/tests/unit/test_dense"
}

@test "the automata of published and random expressions agree with Oniguruma" {
	skip_if_checking_threads
	"$BUILD/tests/unit/test_patterns"
}

@test "every kind of step keeps to the cuts that it declares" {
	skip_if_checking_threads
	"$BUILD/tests/unit/test_cuts"
}

@test "every kernel validates UTF-8 as utf8proc does" {
	"$BUILD/tests/unit/test_utf8"
}
