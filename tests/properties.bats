#!/usr/bin/env bats
# The property tests in unit/.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# models PROGRAM COUNT: run it on so many random models if FEW_MODELS is set, else on its own number.
models() {
	"$BUILD/tests/unit/$1" ${FEW_MODELS:+"$2"}
}

@test "the fast path equals the reference path on random models and texts" {
	skip_if_checking_threads
	models test_fast_path 75
}

@test "and on small alphabets, where merges compete and scores nearly tie" {
	skip_if_checking_threads
	models test_dense 20
}

@test "the automata of published and random expressions agree with Oniguruma" {
	skip_if_checking_threads
	"$BUILD/tests/unit/test_patterns"
}

@test "every kind of step keeps to the cuts that it declares" {
	skip_if_checking_threads
	models test_cuts 600
}

@test "every kernel validates UTF-8 as utf8proc does" {
	"$BUILD/tests/unit/test_utf8"
}
