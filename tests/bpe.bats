#!/usr/bin/env bats
# Byte-level BPE.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "BPE merges the lowest rank first, and the leftmost on a tie" {
	roberta >t.json
	gives "low low's ow ooo\n" "<s> low Ġlow 's Ġ ow Ġ oo o </s>" -v t.json -F tokens
	gives "$(printf 'o%.0s' {1..201})\n" 103 -v t.json -F length
}

@test "a long word is merged in windows, with the same result and little memory" {
	skip_if_sanitized
	roberta >t.json
	awk 'BEGIN { for (x = 1; n++ < 4000000;) printf "%s", ((x = x * 75 % 65537) % 99 ? "o" : "low") }' >long.txt
	head -c 30000 long.txt >part.txt
	cmp <(wptok -v t.json --offsets part.txt) <(WPTOK_SIMD=plain wptok -v t.json --offsets part.txt)
	(ulimit -v 70000 && wptok -j 1 -v t.json -F length long.txt)
}

@test "byte-level tokens share a character's offsets, and lose their spaces" {
	roberta >t.json
	gives 'é  low <mask>\n' '0 14 15 4 10 19 2|-1 0 0 1 2 3 -1|0:0 0:1 0:1 2:2 3:6 7:13 0:0' -v t.json -F ids,words,offsets
	gives 'low\tlow\n' '0 9 2 2 9 2 1|0 0 0 0 0 0 0' -v t.json -p -n 7 -F ids,segments
}

@test "--prefix-space is for byte-level models, and word lists are told of it" {
	roberta >t.json
	gives 'low low\n' '0 10 10 2' -v t.json --prefix-space --pretokenized -F ids
	same "$err" ''
	gives 'low low\n' '0 9 9 2' -v t.json --pretokenized -F ids
	has "$err" 'see --prefix-space'
	gives 'low\n' 'ids/9' words -v t.json -i conll -F ids
	has "$err" 'see --prefix-space'
	fails 2 'whose pre-tokenizer is ByteLevel' '' --prefix-space
	fails 2 "--uncased is for a model with BERT's normalizer" '' -v t.json --uncased
	fails 2 'is for a model with WordPiece' '' -v t.json --unk-token x
}
