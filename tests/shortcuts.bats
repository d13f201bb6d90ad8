#!/usr/bin/env bats
# The shortcuts are taken: each of these fails if its shortcut is switched off.
# shellcheck disable=SC2154 # `counters` sets the variables
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# Or the counters would change once a model's file is two seconds old.
# shellcheck disable=SC2034 # setup reads it
TEST_CACHE=off

@test "threads start as the input calls for them" {
	mixed_text 200 >small
	for _ in {1..30}; do cat small; done >large
	counters -j4 <<<one
	same "$threads" 0
	counters -j4 large
	same "$threads" 3
	counters -j1 large
	same "$threads" 0
	yes small | head -n 30 | xargs env WPTOK_COUNTERS=1 wptok -j4 2>&1 >/dev/null | grep 'threads=3 '
}

@test "a word is computed once, whichever thread meets it" {
	yes 'Hello, unbelievable kites' | head -n 40000 >text
	counters -j1 text
	same "$misses $hits $uncut" '4 199996 0'
	# A pipe is not opened until the file before it is done, so no two threads meet a word at once.
	head -n 1 text >first
	counters -j8 first <(cat text)
	same "$misses" 4
	[ "$threads" -gt 0 ]
}

@test "long words, and words of many pieces, are cached too" {
	yes 'abababababababababab abababab мирмирмирмир' | head -n 1000 >text
	counters text
	same "$misses $normalized" '3 0'
}

@test "the cache keeps common words as it grows" {
	seq 50000 | sed 's/$/ one two/' >text
	counters -j1 text
	[ "$misses" -le 50010 ]
}

@test "the piece index is built once, and only for enough text" {
	counters -v builtin <<<unaffable
	same "$indexes $indexed" '0 0'
	seq 100000 >text
	counters -v builtin -j4 text
	same "$indexes" 1
	[ "$indexed" -gt 90000 ]
}

@test "only marks that move need the reference normalizer" {
	counters <<<$'Café 東京 мир हिन्दी a\xe3\x80\xae'
	same "$normalized" 0
	counters <<<$'a\xf0\x9d\x85\xad\xe3\x80\xae'
	same "$normalized" 1
	answers qwen >t.json
	counters -v t.json <<<'हिन्दी বাংলা ที่นี่'
	same "$normalized" 0
	WPTOK_SIMD=plain counters <<<one
	same "$reference $hits $misses" '1 0 0'
}

@test "the word after a normalized added token is a key of its own" {
	answers roberta | jq '.added_tokens += [{content: "unk", normalized: true}]' >t.json
	counters -v t.json <<<'a red kite a unk red unk kite unk a'
	same "$misses" 5
}

@test "white space that ends a text enters the front table" {
	answers qwen >t.json
	yes ' ' | head -n 100000 >text
	counters -j1 -v t.json text
	((rare_keys < hits / 4))
}

@test "an added token is recalled, and not mistaken for one that starts, ends or goes on like it" {
	tokens=('<|begin_of_the_turn|>' '<|begin_of_the_turn|>s' '<|begin_of_the_turn|>s.red' '<|begin_oF_the_turn|>'
		'<|begin_of_the_turN|>' '<|begin_' '<|bégin_тур|>')
	tokenizer_json "\"added_tokens\": $(jq -n '[{content: $ARGS.positional[], normalized: false}]' --args "${tokens[@]}")" >t.json
	printf '%s\n' "${tokens[@]}" '<|begin_of_the_turn|' '<|begin_of_the_turn|>s.re' >text
	for first in "${tokens[@]}"; do
		{ echo "$first" && cat text text; } >both
		counters -v t.json both
		((recalled > 0))
		cmp <(wptok -v t.json --offsets both) <(WPTOK_SIMD=plain wptok -v t.json --offsets both)
	done
	gives "${tokens[0]}\n${tokens[1]}\n${tokens[2]}\n${tokens[3]}\n${tokens[4]}\n" 8/9/10/11/12 -v t.json --no-special -F ids
}

@test "added tokens with spaces stay on the fast path" {
	tokenizer_json '"added_tokens": [{"content": "red kite"}, {"content": "a.b"}]' >t.json
	yes 'reds . Red kite reds a.b red red' | head -n 1000 >text
	gives '' '3 4 6 8 3 4 9 3 3' -v t.json --no-special -F ids <(head -n 1 text)
	counters -v t.json text
	same "$uncut" 0
	[ "$hits" -gt 2900 ]
}

@test "every command that tokenizes takes the fast path" {
	yes 'the red kite, the kites' | head -n 1000 >text
	for command in encode stats words count 'chunk -n 6' 'train --size 200' 'train -v builtin --add 1'; do
		# shellcheck disable=SC2086 # several words
		counters $command -j 1 text
		same "$command $uncut" "$command 0"
		((hits > 4000))
	done
}

@test "a short line is clean under Valgrind, which also sees what a lock touches" {
	command -v valgrind || skip 'no valgrind'
	skip_if_sanitized
	for command in --offsets 'train --size 200'; do
		# shellcheck disable=SC2086 # several words
		echo 'Héllo, 東京 [MASK] kites' | valgrind -q --error-exitcode=9 wptok $command
	done
}

@test "short texts share a chunk in every format, and common keys are in the front table" {
	yes 'hello red kite' | head -n 20000 >in.txt
	counters -j 1 in.txt
	((chunks < 50 && rare_keys < 20000))
	jq -Rc '{u: ("[SEP]\t" + .)}' in.txt >in.jsonl
	for command in encode stats words 'chunk -n 20'; do
		# shellcheck disable=SC2086 # several words
		counters $command -j 1 --text u in.jsonl
		((chunks < 200))
	done
}

@test "the words of lists share a chunk, and so do the starts of texts that are cut" {
	yes "$(printf 'red kite %.0s' {1..50})" | head -n 2000 >text
	for option in --pretokenized -n8; do
		counters -j 1 $option text
		((chunks < 200))
	done
}

@test "a token that strips spaces takes them all, wherever a text's start is cut" {
	tokenizer_json '"added_tokens": [{"content": "<m>", "lstrip": true, "normalized": false}]' >t.json
	gives "red$(printf '%40s' '')<m> $(printf 'red %.0s' {1..20})\n" '0:3 3:46' -v t.json --no-special -q -n 2 -F offsets
}

@test "simple lines go straight to their rows, which equal those of records" {
	{ mixed_text 400 | tr -d '\0\r' && echo '[CLS] doubled' && mixed_text 300 | tr -d '\0\r'; } >text
	counters text
	((bulk_lines > 0))
	for args in '' '-n 9' '-n 9 --truncate-side left --pad-side left' '-n 30 --no-pad --json -F special,length' \
		'-f arrow' '-f bin' '--no-special -F tokens'; do
		# shellcheck disable=SC2086 # several words
		cmp <(wptok $args text 2>&1) <(WPTOK_SIMD=plain wptok $args text 2>&1)
	done
	yes 'red kite' | head -n 3000 >text
	counters text
	same "$bulk_lines" 3000
}

@test "a U+FEFF leaves lines simple, unless it opens one" {
	answers roberta >made
	yes $'red\xef\xbb\xbf kite\xef\xbb\xbf' | head -n 3000 >text
	counters -v made text
	same "$bulk_lines" 3000
	printf '\xef\xbb\xbfred\n' >>text
	cmp <(wptok -v made text) <(WPTOK_SIMD=plain wptok -v made text)
	same "$(wptok -v made text | tail -n 1)" "$(echo red | wptok -v made)"
}

@test "the new keys of a chunk are split together, by each family" {
	seq 5000 | tr 0-9 a-j | sed 's/^/the red/' >text
	for model in bert-uncased roberta qwen mistral unigram t5.model llama.model; do
		answers $model >made
		for fields in ids ids,offsets; do
			counters -v made -F $fields text
			((batched + whole_keys > 2000))
		done
	done
}

@test "BPE lays out a new key as it stands" {
	seq 5000 | tr 0-9 a-j | sed 's/^/the 東京red/' >text
	for model in roberta qwen mistral llama.model; do
		answers $model >made
		counters -v made text
		((whole_keys > 2000))
	done
}

@test "a .model file's Unigram is cut into keys, and its normalizer is a table" {
	answers t5.model >made
	counters -v made <(seq 5000 | tr 0-9 a-j | sed 's/^/the the red/')
	((uncut == 0 && hits > 10000 && normalized < 10 && resplit < 500))
}

@test "the cut folds case, and cuts at symbols where the model does" {
	counters <<<'red Red RED rEd'
	same "$misses" 1
	answers roberta >t.json
	counters -v t.json <<<'a a, a. a,a.a'
	same "$misses" 4
}

@test "a long text is left at the limit, even if it is all ideographs" {
	printf '東京%.0s' {1..30000} >text
	counters -n 8 text
	((chunks < 4))
	counters text
	((batched > 0 && uncut == 0))
	seq 100000 | tr '\n' ' ' >text
	counters -n 8 text
	[ "$misses" -lt 50 ]
}

@test "BPE merges very long words in windows" {
	answers roberta >t.json
	counters -v t.json <<<"kites $(printf 'red%.0s' {1..2000})"
	same "$windowed" 1
	answers llama.model >t.model
	mixed_text 200 | tr -d ' \n' >word
	counters -v t.model word
	[ "$windowed" -gt 0 ]
	cmp <(wptok -v t.model -F ids,words,offsets word) <(WPTOK_SIMD=plain wptok -v t.model -F ids,words,offsets word)
}

@test "a vocabulary is read in bulk" {
	for model in roberta unigram; do
		answers $model >t.json
		counters -v t.json </dev/null
		[ "$bulk_entries" -gt 100 ]
	done
	answers roberta >t.json
	counters -v t.json </dev/null
	[ "$bulk_merges" -gt 50 ]
}

@test "short rows need one check for room, and the table of numerals grows" {
	counters -f bin <<<one
	same "$short_rows" 1
	yes unaffable | head -n 20000 >text
	counters -v builtin -j1 text
	((rare_numbers > 0 && rare_numbers < 5000))
}

@test "language models take the fast path, and their expressions are scanned" {
	yes 'the red kite, the kites' | head -n 1000 >text
	for model in qwen llama-2 mistral gemma clip; do
		answers $model >t.json
		counters -v t.json text
		((uncut == 0 && hits > 900 && searches < 99))
	done
	answers qwen >t.json && counters -v t.json text
	same "$searches" 0
}

@test "any like expression is cut and scanned too, and one that is beyond the analysis is not" {
	yes 'the red kite, the kites' | head -n 1000 >text
	answers nearly-qwen >t.json && counters -v t.json text
	same "$uncut $searches $misses" '0 0 6'
	with_expression() {
		jq --arg r "$1" '.pre_tokenizer.pretokenizers[0].pattern.Regex = $r | .normalizer = null' t.json >u.json
		counters -v u.json text
	}
	with_expression ' ?[^\s.,]+'
	same "$uncut $searches $misses" '0 0 5'
	with_expression '\p{L}+(?: \p{L}+)*|.'
	same "$uncut $hits" '1000 0'
}

@test "both families use the cache, and chunks fit" {
	roberta >bpe.json && unigram >unigram.json
	yes 'low ab, low a' | head -n 2000 >in.txt
	for model in bpe unigram; do
		counters -v $model.json -j 1 in.txt
		same "$uncut" 0
		((misses < 10))
		wptok chunk -v $model.json -i files -n 40 in.txt >chunks.jsonl
		cmp <(jq .length chunks.jsonl) <(wptok -v $model.json chunks.jsonl --text text -F length)
	done
}


@test "WPTOK_WITHOUT switches each shortcut off, as some counter shows, and changes no row" {
	answers qwen >qwen.json && answers bert-uncased >bert.json
	{ seq 3000 | tr 0-9 a-j | sed 's/^/The the हिन्दी red/; 1,2s/$/<|long_token|>/' && printf 'red%.0s' {1..20000} && echo; } >text
	names=$(WPTOK_WITHOUT=which wptok 2>&1 </dev/null | sed 's/.*choose from //; s/,//g')
	same "$(wc -w <<<"$names")" 17
	echo '{"m": [{"role": "user", "content": "red"}]}' >talk.jsonl && echo '{{ messages[0].content }}' >t.jinja
	run_without() {
		export WPTOK_WITHOUT=$1 WPTOK_COUNTERS=1
		{
			for model in qwen bert; do
				wptok -j1 -v $model.json --add-token '<|long_token|>' text
			done
			wptok --chat m --chat-template t.jinja talk.jsonl
		} 2>&1 >"$1.rows" | sed 's/serial_ns=[0-9]*//'
	}
	all=$(run_without '')
	for name in $names; do
		[ "$(run_without "$name")" != "$all" ] || { echo "$name makes no difference" && return 1; }
		cmp "$name.rows" .rows
	done
}
