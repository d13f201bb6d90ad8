#!/usr/bin/env bats
# WordPiece, with BERT's rules.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "the default row is ids, mask and segments" {
	gives 'Hello, world!\n' '2 5 7 6 8 3|1 1 1 1 1 1|0 0 0 0 0 0'
}

@test "a word splits into its longest pieces, or is unknown as a whole" {
	gives 'Unbelievable kites kitez\n' '[CLS] un ##believ ##able kite ##s [UNK] [SEP]' -F tokens
}

@test "a word of 101 characters is unknown, and one of 100 is not" {
	word=$(printf 'a%.0s' {1..100})
	gives "$word\n${word}a\n" '100/1' --no-special -F length
}

@test "case and accents follow the vocabulary or the options" {
	gives 'Café\n' 'cafe' --no-special -F tokens
	gives 'Café\n' 'café' --no-special -F tokens --keep-accents
	gives 'Hello café\n' 'Hello café' --no-special -F tokens --cased
	gives 'Hello café\n' 'Hello cafe' --no-special -F tokens --cased --strip-accents
}

@test "a vocabulary is cased when over a fifth of its words have a capital" {
	printf '%s\n' '[UNK]' '<S>' 1 A a b c d >even.txt
	printf '%s\n' '[UNK]' '<S>' 1 A a b c >over.txt
	gives 'A\n' a -v even.txt --no-special -F tokens
	gives 'A\n' A -v over.txt --no-special -F tokens
}

@test "removed characters join their neighbours, and ideographs stand alone" {
	gives 'hel\vlo wor\xc2\x85ld\xe2\x80\x8b 東京a\n' '5 6 39 40 13|0:6 7:13 15:16 16:17 17:18' \
		--no-special -F ids,offsets
}

@test "decomposition can make punctuation" {
	gives 'a≠b\n' 'a = b|0 1 2' --no-special -F tokens,words
}

@test "offsets stay in place when NFD reorders marks" {
	gives 'a\xcc\x81\xe3\x80\xae\n' '0:2' --no-special -F offsets
}

@test "special tokens in the text match, unless split" {
	gives 'a[MASK]b [mask]\n' 'a [MASK] b [ mask ]' --no-special -F tokens
	gives '[MASK]\n' '[ mask ]' --no-special --split-special -F tokens
}

@test "special tokens can be renamed" {
	printf '%s\n' '<s>' '<pad>' '</s>' '<unk>' red >v.txt
	gives 'red x</s>\n' '0 4 3 2 2 1' -v v.txt -F ids --as-is -n 6 --cls-token '<s>' \
		--sep-token '</s>' --unk-token '<unk>' --pad-token '<pad>'
}
