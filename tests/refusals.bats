#!/usr/bin/env bats
# Bad options, models and records that no other file tries: each is named in one line.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "options that cannot work" {
	while IFS='|' read -r line message; do
		read -ra args <<<"$line"
		fails 2 "$message" '' "${args[@]}"
	done <<-'EOF'
		-i csv --text a, |has an empty column name
		-i csv --text a --keep b,b|names b twice
		--unk-token=|--unk-token needs a value
		-c classic -c android|a file's config key can name another
		--float-labels|needs --label
		-f pretty -n 4 --pack|has no place in -f pretty
		-i conll --label 2 --labels a,,b|has an empty name after the first 1
		-i conll --label 2 --align bio|bio needs --labels with names
		-i csv --text 1 --label 2 --align all|needs a label for each word
		stats --max-unknown many|takes a share
		words -f npy|takes only tsv or json
		fetch a b|takes one model's name
	EOF
	fails 2 'is not valid UTF-8' '' --unk-token $'\xff'
	WPTOK_BATCH_BYTES=0 fails 2 'WPTOK_BATCH_BYTES takes a whole number' ''
	HOME='' fails 1 'neither XDG_DATA_HOME nor HOME is set' '' fetch a/b
}

@test "YAML that is no list of settings" {
	while IFS='|' read -r text message; do
		printf '%b\n' "$text" >c.yaml
		fails 2 "c.yaml:$message" '' -c c.yaml
	done <<-'EOF'
		- cased|1: lines of the form "key: value" are expected
		unk-token: "a\\0"|1: unk-token: NUL is not allowed
		keep: ["a,b"]|1: keep: an item of a list cannot hold a comma
		keep: [a|2: invalid YAML
	EOF
	seq 999 | sed 's/$/: a/' >c.yaml
	fails 2 'too many keys' '' -c c.yaml
	seq 200000 | sed 's/^/#/' >c.yaml
	fails 2 'larger than 1 MiB' '' -c c.yaml
}

@test "settings that the model cannot meet" {
	echo 'template: kites A' >c.yaml
	fails 1 'has no kites, which the template needs' '' -c c.yaml
	echo "template: A $(printf 'one %.0s' {1..99})" >c.yaml
	fails 2 'c.yaml:1: template has more than 32 parts' '' -c c.yaml
	echo "piece-marker: $(printf 'x%.0s' {1..999})" >c.yaml
	fails 2 'c.yaml:1: piece-marker is longer than 32 bytes' '' -c c.yaml
	tokenizer_json "\"model\": {\"continuing_subword_prefix\": \"$(printf 'x%.0s' {1..99})\"}" >t.json
	fails 1 'the piece marker is longer than 32 bytes' '' -v t.json
	fails 2 'a vocab.txt cannot hold the token "a "' 'a\n' train --size 200 --unk-token 'a '
	tokenizer_json >t.json
	fails 1 'has no kites' '' -v t.json --cls-token kites
	tokenizer_json '"added_tokens": [{"content": "<m>", "special": true}]' >t.json
	fails 2 'cannot state split-special for <m>' '' vocab -v t.json --split-special --export
}

@test "damaged model files" {
	while IFS='|' read -r member message; do
		tokenizer_json "$member" >t.json
		fails 1 "$message" '' -v t.json
	done <<-'EOF'
		"normalizer": {}|the normalizer without a type
		"added_tokens": [{"content": 3}]|must be a string
		"model": {"vocab": {"big": 99999999}}|an id must be a whole number
		"post_processor": {"type": "BertProcessing", "cls": ["", -1], "sep": ["", 2]}|a special token's id
		"post_processor": {"type": "TemplateProcessing", "single": [{"SpecialToken": {"id": "x", "type_id": 0}}]}|"x" has no ids
		"post_processor": {"type": "RobertaProcessing", "cls": ["", 1], "sep": ["", 2]}, "added_tokens": [{"content": "a b"}]|trim_offsets
		"version": "\q"|a bad escape
		"version": "	"|a raw control character
	EOF
	printf '[UNK]\t0\na\t99999999999999999999999\n' >numbered
	fails 1 'numbered:2' '' -v numbered
	cp "$WPTOK_VOCAB" vocab.txt
	echo '[]' >tokenizer_config.json
	fails 1 'tokenizer_config.json: this is not a JSON object' '' -v .
	echo '{"word_tokenizer_type": "mecab"}' >tokenizer_config.json
	fails 1 'cannot reproduce the tokenizer "mecab"' '' -v .
}

@test "records that do not fit the options" {
	while IFS='|' read -r line input message; do
		read -ra args <<<"$line"
		fails 1 "stdin:$message" "$input" "${args[@]}"
	done <<-'EOF'
		-i csv --text a,b|a,c\n|1: there is no column "b"
		-i csv --text a|"a\n|1: a quoted cell is never closed
		-i csv --text a --max-record-bytes 3|a,b,c\n|1: the record is longer than 3 bytes
		-i csv --text 1|a,b;c\nd,e,f\n|1: the separator could be a comma or a semicolon
		-i conll --label 3|a\tb\n|1: the line has too few columns
		-i conll --label 2|a 3000000000\n|1: the label 3000000000 is too large for a word
		-i jsonl --text a --label l|{"a":"","l":1}\n{"a":"","l":[1]}|2: the label is a list, but the first record's was not
		-i jsonl --text a --label l --align all|{"a":"","l":1}|1: --align needs a label for each word
		-i jsonl --text a,a --label l|{"a":["x"],"l":[1]}|1: a pair of texts cannot have a label for each word
		-i jsonl --text a --label l|{"a":"","l":1e30}|1: the label "1e30" is not a whole number
		-i jsonl --text a,a --answer s,a|{"a":"x","s":[0]}|1: --answer takes single values
		-i jsonl --text a,a --answer s,a|{"a":"x","s":-2}|1: the answer's position "-2" is not a whole number
	EOF
}
