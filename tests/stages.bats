#!/usr/bin/env bats
# Unigram, normalizers and pre-tokenizers, on small made-up models.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# splits INPUT WORDS MEMBER: the words, as their offsets, of a model that knows none of them.
splits() {
	echo "{\"model\": {\"type\": \"WordLevel\", \"unk_token\": \"?\", \"vocab\": {\"?\": 0}}, $3}" >w.json
	gives "$1" "$2" -v w.json -F offsets
}

# normalizes INPUT TEXT NORMALIZER...
normalizes() {
	steps=$(IFS=, && echo "${*:3}")
	tokenizer_json "\"normalizer\": {\"type\": \"Sequence\", \"normalizers\": [$steps]}" '"pre_tokenizer": null' >n.json
	gives "$1" "norm/$2" words -v n.json -F norm
}

@test "Unigram takes the best sum, keeps the longer piece on a tie, and fuses unknowns" {
	unigram >t.json
	gives 'ab a b xyb\n' '▁ ab ▁a ▁b ▁ <unk> b|0:1 0:2 2:4 4:6 6:7 7:9 9:10' -v t.json -F tokens,offsets
	gives '1 5 4\n' 'ab a' decode -v t.json
	gives 'a\n' '4 9' -v t.json -n 2 -F ids
}

@test "a character map takes short clusters whole" {
	map=$(python3 "$ROOT/tests/tools/charsmap.py" ﬁ 'fi' A a $'\x01' '')
	unigram "\"normalizer\": {\"type\": \"Precompiled\", \"precompiled_charsmap\": \"$map\"}" >t.json
	gives 'A\xcc\x81 ﬁ\x01b\n' '▁a ▁ f i b|0:1 2:3 3:4 4:5 5:6' -v t.json -F tokens,offsets
	gives 'A\xe2\x83\x90\xe2\x83\x90\n' '▁a <unk>' -v t.json -F tokens
	for damaged in "${map:0:4000}" "!${map:1}" "${map:0:8}////${map:12}"; do
		unigram "\"normalizer\": {\"type\": \"Precompiled\", \"precompiled_charsmap\": \"$damaged\"}" >t.json
		fails 1 'the character map is damaged' '' -v t.json
	done
}

@test "each normalizer does what Hugging Face's does" {
	normalizes 'Café\n' cafe '{"type": "NFD"}' '{"type": "Lowercase"}' '{"type": "StripAccents"}'
	normalizes 'e\xcc\x81ﬁ\n' éﬁ '{"type": "NFC"}'
	normalizes 'e\xcc\x81ﬁ\n' éfi '{"type": "NFKC"}'
	normalizes '½é\n' $'1⁄2e\xcc\x81' '{"type": "NFKD"}'
	normalizes '  a   b \n' 'a_b' '{"type": "Strip"}' '{"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": "_"}'
	normalizes 'xaaay\n' 'xbay' '{"type": "Replace", "pattern": {"String": "aa"}, "content": "b"}'
}

@test "each pre-tokenizer does what Hugging Face's does" {
	splits 'a_1?! b\n' '0:3 3:5 6:7' '"pre_tokenizer": {"type": "Whitespace"}'
	splits 'a12b\n' '0:1 1:3 3:4' '"pre_tokenizer": {"type": "Digits"}'
	splits 'a12b\n' '0:1 1:2 2:3 3:4' '"pre_tokenizer": {"type": "Digits", "individual_digits": true}'
	splits "I'll  go 42\n" '0:1 1:4 4:5 5:8 8:11' "\"pre_tokenizer\": $BYTE_LEVEL"
	splits 'a b\n' '0:3' '"pre_tokenizer": {"type": "Metaspace", "replacement": "_", "split": false}'
	while read -r behavior words; do
		splits 'a--b\n' "$words" "\"pre_tokenizer\": {\"type\": \"Punctuation\", \"behavior\": \"$behavior\"}"
	done <<-'EOF'
		Removed 0:1 3:4
		Isolated 0:1 1:2 2:3 3:4
		Contiguous 0:1 1:3 3:4
		MergedWithPrevious 0:2 2:3 3:4
		MergedWithNext 0:1 1:2 2:4
	EOF
}
