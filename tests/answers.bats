#!/usr/bin/env bats
# Hugging Face's stored results for made-up models of every family.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "both paths, and an exported model, give Hugging Face's ids, words, offsets and text" {
	answers check
}

@test "each decoder gives Hugging Face's text at its edges" {
	answers decoders
}

@test "Hugging Face reads the same scores from an exported Unigram model as from the original" {
	answers scores
}
