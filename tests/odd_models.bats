#!/usr/bin/env bats
# Model files and folders with rare settings, and files that are no model.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "a normalizer that multiplies its text makes a bad record, and spares the others" {
	tokenizer_json "$(jq -rn '"\"normalizer\": \({type: "Sequence", normalizers:
	    [range(30) | {type: "Replace", pattern: {String: "a"}, content: "aaaa"}]})"')" >t.json
	for command in encode 'chunk -n 9' words stats; do
		# shellcheck disable=SC2086 # a command and its options
		fails 1 'stdin:2: the model'\''s normalizer multiplies' 'red\na\n' $command -v t.json
	done
	gives 'a\nred\n' '1 3 2|1' -v t.json --rejects bad -F ids
	fails 1 multiplies 'red red red red a\n' -v t.json -n 3
}

@test "so does a pre-tokenizer, when it is loaded" {
	tokenizer_json "$(jq -rn '"\"pre_tokenizer\": \({type: "Sequence", pretokenizers:
	    [range(30) | {type: "ByteLevel", add_prefix_space: false, use_regex: false}]})"')" >t.json
	fails 1 'multiplies its text' '' -v t.json
}

@test "a rank file and an Arrow stream are called by their names" {
	printf 'IQ== 0\nIg== 1\n' | tee ranks.tiktoken >tokenizer.model
	fails 1 "rank file, which does not say how to split text; give the model's tokenizer.json" '' -v ranks.tiktoken
	fails 1 'rank file' '' -v tokenizer.model
	echo red | wptok -f arrow >rows.arrow
	fails 1 'this is an Arrow stream' '' rows.arrow
	fails 2 'this is an Arrow file' '' rows.arrow --text text
}

@test "the sides of a tokenizer.json count, below those of tokenizer_config.json, and are exported" {
	mkdir m
	tokenizer_json '"padding": {"direction": "Left", "pad_token": "[PAD]"}' '"truncation": {"direction": "Left"}' >m/tokenizer.json
	gives 'red\nred . reds\n' '7 1 3 2/1 3 4 2' -v m -n 4 -F ids
	wptok vocab -v m --export -o again.json
	gives 'red\nred . reds\n' '7 1 3 2/1 3 4 2' -v again.json -n 4 -F ids
	echo '{"padding_side": "right"}' >m/tokenizer_config.json
	gives 'red\nred . reds\n' '1 3 2 7/1 3 4 2' -v m -n 4 -F ids
}

@test "added_tokens_decoder has the last word on flags, and hides added_tokens.json" {
	mkdir m bare
	tokenizer_json '"added_tokens": [{"content": "red"}]' >m/tokenizer.json
	gives 'reds\n' '1 3 0 2' -v m -F ids
	echo '{"added_tokens_decoder": {"3": {"content": "red", "single_word": true}}}' | tee {m,bare}/tokenizer_config.json
	gives 'reds\n' '1 3 4 2' -v m -F ids
	cp "$WPTOK_VOCAB" bare/vocab.txt && echo '{"zebra": 58}' >bare/added_tokens.json
	gives 'zebra\n' '2 1 3' -v bare -F ids
}

@test "an unknown model type over a vocab.txt is refused" {
	mkdir m && cp "$WPTOK_VOCAB" m/vocab.txt
	echo '{"model_type": "made-up"}' >m/config.json
	fails 1 'cannot reproduce the tokenizer "made-up", from a vocab.txt' '' -v m
	echo '{"model_type": "bert"}' >m/config.json
	gives 'red\n' '2 24 3' -v m -F ids
	same "$err" ''
}

@test "a null max_input_chars_per_word is no limit, or without a type means whole words" {
	tokenizer_json | jq '.model.max_input_chars_per_word = null' >untyped.json
	jq '.model.type = "WordPiece"' untyped.json >typed.json
	gives "red$(printf 's%.0s' {1..200})\n" 203 -v typed.json -F length
	gives 'reds\n' '1 0 2' -v untyped.json -F ids
}

@test "with a null unk_id, only a text that needs the unknown token is an error" {
	echo '{"model": {"type": "Unigram", "unk_id": null, "vocab": [["a", -1], ["b", -2], ["ab", -2]]}}' >t.json
	gives 'aab\n' '0 2' -v t.json -F ids
	fails 1 'stdin:2: the model has no piece' 'ab\nabc\n' -v t.json
	wptok vocab -v t.json --export | jq -e '.model.unk_id == null'
}

@test "pretty spells out what has no glyph" {
	echo '{"model": {"type": "Unigram", "unk_id": 0, "vocab": [["?", 0], ["a", -1]]}}' >t.json
	feed 'a\xe2\x80\x8ba\xf3\xa0\x80\x81\n' -v t.json -f pretty
	has "$out" '\u200b'
	has "$out" '\U000e0001'
}

@test "chunk does not cut a word at a vowel sign" {
	tokenizer_json '"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}' '"normalizer": null' >t.json
	for n in 9 10 11 12 13; do
		yes 'நான் தமிழ்' | head -n 20 | tr '\n' ' ' | wptok chunk -v t.json -n "$n" | jq -r .text
	done | tr ' ' '\n' | sort -u >words
	same "$(wc -l <words)" 2
}

@test "an expression that runs away makes a bad record" {
	tokenizer_json '"pre_tokenizer": {"type": "Split", "pattern": {"Regex": "(a|aa)+\\1b"}}' >t.json
	fails 1 'stdin:2: a regular expression of the model runs away' "red\n$(printf 'a%.0s' {1..80})cb\n" -v t.json
	gives "$(printf 'a%.0s' {1..80})cb\nred\n" '1 3 2|1' -v t.json -F ids --rejects bad
}

# splitter REGEX: write t.json, which makes a word of each match and of what lies between.
splitter() {
	tokenizer_json '"normalizer": null' '"post_processor": null' \
		"\"pre_tokenizer\": $(jq -nc --arg r "$1" '{type: "Split", pattern: {Regex: $r}, behavior: "Isolated"}')" >t.json
}

@test "the limit on an expression counts steps, and lets one fail on each of 15,000 spaces" {
	skip_if_checking_threads
	splitter '\s+$'
	gives "$(printf '%15000s.' '')\n" 1 -v t.json -F length
	gives "$(yes 'red red' | head -n 99999 | paste -sd ' ')\n" 1 -v t.json -F length
	fails 1 'runs away' "$(printf '%99999s.' '')\n" -v t.json
}

@test "so it does for a repeat that never backtracks" {
	skip_if_checking_threads
	splitter '[ a]++[xy]'
	gives "$(printf '%20000s.' '')\n" 1 -v t.json -F length
	fails 1 'runs away' "$(printf '%999999s.' '')\n" -v t.json
}

@test "an expression matches a long text as it does a short one" {
	for regex in 'a+?b*+c{2,}' '[]+*]+|\+\p{L}{1,2}' '(?<=a+)b' '(?#+)(?i:A)+{x' '[^\]+]++\x{2b}*'; do
		splitter "$regex"
		short=$(wptok -v t.json -F offsets <<<'aabbcc]+*+ab aA{x+ 9')
		has "$(printf 'aabbcc]+*+ab aA{x+ 9%s\n' "$(yes 0+ | head -n 9000 | tr -d '\n')" | wptok -v t.json -F offsets)" "${short% *} "
	done
}

@test "[[:punct:]] has the symbols, as in Hugging Face's Oniguruma" {
	for pair in '[[:punct:]]|7' '[^[:^punct:]]|7' '[[:punct:]&&[^+]]|5' '\p{Punct}|3' '[:punct:]|3'; do
		splitter "${pair%|*}"
		gives 'a+b€c,d\n' "${pair##*|}" -v t.json -F length
	done
}

@test "a recent character is not mistaken for the older one that stands in for it" {
	for regex in '🫨|\d' '[\x{1FAE8}-\x{1FAEF}]|\d'; do
		splitter "$regex"
		fails 1 'newer than Unicode 14' 'a🫨b\n' -v t.json
		gives 'a1b\n' 3 -v t.json -F length
	done
	for regex in '🫨' 'é|\p{So}'; do
		splitter "$regex"
		gives 'a🫨b\n' 3 -v t.json -F length
	done
}

@test "a decoder that multiplies its text makes a bad record" {
	tokenizer_json "$(jq -rn '"\"decoder\": \({type: "Sequence", decoders:
	    [range(30) | {type: "Replace", pattern: {String: "e"}, content: "eeee"}]})"')" >t.json
	fails 1 "stdin:1: the model's decoder multiplies" '3\n' decode -v t.json
}

@test "text that Replace puts before a text is refused where Hugging Face would repeat it" {
	tokenizer_json '"normalizer": {"type": "Sequence", "normalizers":
	    [{"type": "Replace", "pattern": {"Regex": "^(?=R)"}, "content": "."}, {"type": "Lowercase"}]}' >t.json
	fails 1 'stdin:2: wptok cannot reproduce a Replace of an empty match' 'red\nRed\n' -v t.json
}
