#!/usr/bin/env bats
# wptok stats.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "stats names the model, and counts characters" {
	feed 'red ééééééé\nkites one\n' stats --json
	same "$(jq -c '[.model, .chars_per_token, .unknown_rate, .unknown_chars]' ../stdout)" "[\"$WPTOK_VOCAB\",4,0.2,0.35]"
	feed 'red\n' stats -v builtin
	has "$out" 'builtin (WordPiece)'
}

@test "stats counts records, words, lengths and unknown words" {
	gives 'kites one\n\n☃ x ☃ two\n' '{"records":3,"words":6,"tokens":13,"tokens_per_word":1.16667,"unknown":3,'\
'"unknown_rate":0.428571,"min":2,"p50":5,"p90":6,"p95":6,"p99":6,"max":6,"cut":{"64":0,"128":0,"256":0,"512":0,"5":0.333333},'\
'"histogram":[{"min":2,"max":3,"records":1},{"min":4,"max":6,"records":2}],'\
'"unknown_words":[{"word":"☃","count":2},{"word":"x","count":1}],"unknown_words_exact":true,"model":"'"$WPTOK_VOCAB"'","chars":18,"chars_per_token":2.57143,"unknown_chars":0.166667}' stats --json -n 5
	feed '' stats
	has "$code $out" '0 records          0'
}

@test "stats fits a screen, and shows control characters" {
	{ mixed_text 500 && printf 'x\e[2J\n%.0s' {1..900} && yes one | head -n 100000 | xargs -s 900000; } >text
	feed '' stats -c android text
	has "$out" 'x\x1b (900)'
	has "$out" 'max 100000'
	has "$out" '█'
	[ "$(wc -l <../stdout)" -le 24 ]
	has "$(wptok stats -n 9999 text)" '9999: <0.1%'
}

@test "stats rounds a very long record's percentile up, by under 0.1%" {
	for words in 70000 70000 200000; do yes one | head -n $words | paste -sd' ' -; done >text
	p50=$(wptok stats --json --no-special text | sed -E 's/.*"p50":([0-9]+).*/\1/')
	[ "$p50" -ge 70000 ]
	[ "$p50" -lt 70070 ]
}

@test "stats forgets rare unknown words, alike on any thread count" {
	seq 250000 | sed 's/$/ xx/' >text
	feed '' stats --json -j1 text
	has "$out" '"unknown_words":[{"word":"xx","count":250000}'
	has "$out" '"unknown_words_exact":false'
	WPTOK_BATCH_BYTES=5000 gives '' "$out" stats --json -j3 text
}

@test "--max-unknown exits 1 above the rate, after the report" {
	fails 1 'above --max-unknown 20%' 'a a a x\n' stats --max-unknown 20%
	has "$out" '25.000%'
	feed 'a a a x\n' stats --max-unknown 0.25
	same "$code" 0
	fails 2 'takes a share' '' stats --max-unknown 5
}
