#!/usr/bin/env bats
# A model's regular expressions.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# splitter REGEX: write t.json, which makes a word of each match and of what lies between.
splitter() {
	tokenizer_json '"normalizer": null' '"post_processor": null' \
		"\"pre_tokenizer\": $(jq -nc --arg r "$1" '{type: "Split", pattern: {Regex: $r}, behavior: "Isolated"}')" >t.json
}

@test "an expression that runs away makes a bad record" {
	tokenizer_json '"pre_tokenizer": {"type": "Split", "pattern": {"Regex": "(a|aa)+\\1b"}}' >t.json
	fails 1 'stdin:2: a regular expression of the model runs away' "red\n$(printf 'a%.0s' {1..80})cb\n" -v t.json
	gives "$(printf 'a%.0s' {1..80})cb\nred\n" '1 3 2|1' -v t.json -F ids --rejects bad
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
