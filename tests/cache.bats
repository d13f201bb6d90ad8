#!/usr/bin/env bats
# The model cache changes no output, message or status, whatever has happened to it or to the model.
# shellcheck disable=SC2154 # `counters` sets the variables
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# A file is cached only once it is two seconds old, so all the models are made first.
setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	for name in bert-uncased roberta qwen mistral unigram; do answers $name >$name.json; done
	for name in t5.model llama.model; do answers $name >made && mv made $name; done
	mkdir edited gaining converted
	tokenizer_json | tee edited/tokenizer.json >replaced.json
	cp "$ROOT/tests/data/vocab.txt" . && cp vocab.txt gaining
	cp llama.model converted/tokenizer.model
	echo '{"tokenizer_class": "LlamaTokenizer"}' >converted/tokenizer_config.json
	mixed_text 400 >text
	sleep 2.1
}

M=$BATS_FILE_TMPDIR

# result ARG...: all that a run shows.
result() {
	wptok "$@" 2>&1
	echo "status $?"
}

# as_if_off ARG...: the result is the one without a cache.
as_if_off() {
	cmp <(result "$@") <(WPTOK_CACHE=off result "$@")
}

entries() {
	find "$WPTOK_CACHE" -type f | sort
}

@test "every kind of model gives the same result cold and warm, and then comes from the cache" {
	for model in builtin "$M"/*.json "$M"/*.model "$M/vocab.txt" "$M/converted"; do
		for _ in cold warm; do as_if_off -v "$model" -F ids,words,offsets "$M/text"; done
		counters -v "$model" "$M/text"
		same "$model $cached $indexes" "$model 2 0"
		as_if_off vocab -v "$model"
		as_if_off vocab -v "$model" --export
		wptok -q -v "$model" -F ids "$M/text" >rows && as_if_off decode -v "$model" rows
	done
}

@test "one line needs only the first entry" {
	counters -v "$M/qwen.json" "$M/text"
	counters -v "$M/qwen.json" <<<red
	same "$cached $bulk_merges" '1 0'
}

@test "options shape a cached model, and leave its entry as it was" {
	for i in {1..300}; do many+=(--add-token "word$i"); done
	for model in "$M/vocab.txt" "$M/qwen.json"; do
		for options in '' --cased --split-special '--add-token kites' "${many[*]}" --no-special ''; do
			# shellcheck disable=SC2086 # several words
			as_if_off -v "$model" $options "$M/text"
		done
	done
}

@test "an entry that is cut short, or has a bit flipped anywhere, is rebuilt in silence" {
	result -v "$M/qwen.json" "$M/text" >expected
	same "$(entries | wc -l)" 2
	for entry in $(entries); do
		size=$(wc -c <"$entry")
		for at in 0 64 100 $((size / 3)) $((size / 2)) $((size - 1)); do
			for damage in 'f.truncate(at)' 'b = f.read(1)[0]; f.seek(at); f.write(bytes([b ^ 16]))'; do
				python3 -c "f, at = open('$entry', 'r+b'), $at; f.seek(at); $damage; f.close()"
				counters -v "$M/qwen.json" "$M/text" -o out
				same "$cached $(wc -c <"$entry")" "1 $size"
			done
		done
		result -v "$M/qwen.json" "$M/text" | cmp - expected
	done
}

@test "another model's entry under this one's name is not used" {
	wptok -v "$M/qwen.json" <<<red && qwen=$(entries) && mv "$qwen" other
	wptok -v "$M/roberta.json" <<<red && mv other "$(entries)"
	counters -v "$M/roberta.json" <<<red
	same "$cached" 0
}

@test "a model that is edited in place is read again, even with its size and time kept" {
	file=$M/edited/tokenizer.json
	gives 'red\n' 3 -v "$M/edited" -F ids --no-special
	counters -v "$M/edited" <<<red && ((cached > 0))
	cp -p "$file" before
	sed 's/"red": 3/"red": 5/; s/"Red": 5/"Red": 3/' before 1<>"$file"
	touch -r before "$file"
	gives 'red\n' 5 -v "$M/edited" -F ids --no-special
	sleep 2.1
	for _ in stale warm; do gives 'red\n' 5 -v "$M/edited" -F ids --no-special; done
	counters -v "$M/edited" <<<red
	((cached > 0))
}

@test "a folder that gains a file is read again" {
	gives 'RED\n' 24 -q -v "$M/gaining" -F ids --no-special
	counters -v "$M/gaining" <<<red && ((cached > 0))
	echo '{"do_lower_case": false}' >"$M/gaining/tokenizer_config.json"
	gives 'RED\n' 1 -q -v "$M/gaining" -F ids --no-special
}

@test "a model that has just been written, or comes from a pipe, is not cached" {
	tokenizer_json >new.json
	for _ in 1 2; do wptok -v new.json <<<red && wptok -v <(tokenizer_json) <<<red; done
	[ ! -e "$WPTOK_CACHE" ]
}

@test "no output replaces a file that a cached model came from" {
	wptok -v "$M/replaced.json" <<<red
	fails 2 replaced.json 'red\n' -v "$M/replaced.json" -o "$M/replaced.json" -f tsv
	cmp "$M/replaced.json" <(tokenizer_json)
}

@test "sixteen first runs at once agree, and leave whole entries" {
	WPTOK_CACHE=off result -v "$M/qwen.json" "$M/text" >expected
	pids=()
	for i in {1..16}; do
		result -v "$M/qwen.json" "$M/text" >"out$i" 3>&- &
		pids+=($!)
	done
	wait "${pids[@]}"
	for i in {1..16}; do cmp "out$i" expected; done
	counters -v "$M/qwen.json" "$M/text"
	same "$cached $(entries | wc -l)" '2 2'
}

@test "a cache that cannot be made or written is no error" {
	touch file && mkdir -m 500 locked
	for folder in file file/below locked; do
		WPTOK_CACHE=$PWD/$folder as_if_off -v "$M/qwen.json" "$M/text"
	done
	(ulimit -f 1 && as_if_off -v "$M/qwen.json" "$M/text")
	same "$(entries)" ''
}

@test "a full disk is no error, and leaves no part of an entry" {
	strace -o /dev/null true || skip 'needs strace'
	skip_if_sanitized
	strace -o trace -e trace=write -e inject=write:error=ENOSPC:when=1 wptok -v "$M/qwen.json" <<<red >out 2>&1
	grep -q INJECTED trace
	cmp out <(WPTOK_CACHE=off wptok -v "$M/qwen.json" <<<red)
	same "$(entries)" ''
}

@test "entries are private, and one that another user could have written is not used" {
	wptok -v "$M/qwen.json" <<<red
	same "$(find "$WPTOK_CACHE" -perm /077)" ''
	chmod g+w "$(entries)"
	counters -v "$M/qwen.json" <<<red && same "$cached" 0
	chown 12345 "$(entries)" 2>/dev/null || return 0
	counters -v "$M/qwen.json" <<<red && same "$cached" 0
}

@test "the cache stays under 512 MB, and drops only its own entries, least lately used first" {
	wptok -v "$M/qwen.json" <<<red && qwen=$(entries)
	touch -t 200001010000 "$qwen"
	for year in 2001 2002 2003; do
		name=$WPTOK_CACHE/000000000000$year.wptok
		truncate -s 200M "$name" && touch -t ${year}01010000 "$name"
	done
	touch -t 199901010000 "$WPTOK_CACHE/notes.txt"
	wptok -v "$M/qwen.json" <<<red && wptok -v "$M/roberta.json" <<<red
	same "$(cd "$WPTOK_CACHE" && echo 000000000000* ./*.txt)" '0000000000002002.wptok 0000000000002003.wptok ./notes.txt'
	[ -e "$qwen" ]
}

@test "the cache is under XDG_CACHE_HOME, or else the home folder, unless it is off" {
	WPTOK_CACHE=off wptok -v builtin <<<red
	[ ! -e off ] && [ ! -e "$HOME" ]
	unset WPTOK_CACHE
	XDG_CACHE_HOME=$PWD/xdg wptok -v builtin <<<red
	wptok -v builtin <<<red
	same "$(find xdg/wptok "$HOME/.cache/wptok" -name '*.wptok' | wc -l)" 2
}
