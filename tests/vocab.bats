#!/usr/bin/env bats
# wptok vocab.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "vocab looks up, lists and describes" {
	gives '' 28 vocab --token '##s'
	gives '' café vocab --id 33
	fails 1 'no token "kites"' '' vocab --token kites
	fails 1 'no id 58' '' vocab --id 58
	fails 2 'cannot be used with --list' '' vocab --id 1 --list
	fails 2 'name the model with -v' '' vocab vocab.txt
	wptok vocab --list | cmp - "$WPTOK_VOCAB"
	feed '' vocab
	has "$out" $'size            58\ncase            uncased'
}

@test "an exported model gives the same rows" {
	mixed_text 200 | paste - - >text
	for settings in --cased '--keep-accents --split-special' '--no-special --pad-token ten'; do
		read -ra args <<<"$settings"
		wptok vocab "${args[@]}" --export -o t.json
		cmp <(wptok "${args[@]}" -pq -n 40 --offsets text) <(wptok -v t.json -pq -n 40 --offsets text)
	done
	fails 2 'cannot state' '' vocab -c android --export
}

@test "an export loads with the same results" {
	roberta >bpe.json && unigram >unigram.json
	for model in bpe unigram; do
		wptok vocab -v $model.json --export -o copy.json
		echo "low's ab é <mask>" >in.txt
		cmp <(wptok -v $model.json --offsets in.txt) <(wptok -v copy.json --offsets in.txt)
	done
}

@test "an export spells a piece as its file does, though it is also a normalized added token" {
	roberta '"normalizer": {"type": "Prepend", "prepend": "w"}' \
		'"added_tokens": [{"content": "lo", "normalized": true}]' >t.json
	same "$(wptok vocab -v t.json --export | jq -c '.model.merges[2]')" '["lo","w"]'
	tokenizer_json '"added_tokens": [{"content": "Red", "normalized": true}]' >t.json
	wptok vocab -v t.json --export -o folder/
	same "$(sed -n 6p folder/vocab.txt)" Red
}
