#!/usr/bin/env bats
# Model files and folders, and the commands decode and vocab.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "a tokenizer.json brings its own settings, whatever its name" {
	tokenizer_json >t.json
	tokenizer_json '"normalizer": null' '"post_processor": null' >other
	gives 'Reds redsssssss\tred\n' '1 3 4 0 2 3 2|0 0 0 0 0 1 1' -v t.json -p -F ids,segments
	gives 'Reds\tred\n' '5 4 3|0 0 1' -v other -p -F ids,segments
	gives 'Red\n' '6 5 2' -v t.json --cased --cls-token . -F ids
	tokenizer_json '"pre_tokenizer": {"type": "WhitespaceSplit"}' >t.json
	gives 'red. .\n' '1 0 6 2' -v t.json -F ids
}

@test "templates come from TemplateProcessing and RobertaProcessing" {
	a='{"Sequence": {"id": "A", "type_id": 3}}' b='{"Sequence": {"id": "B", "type_id": 1}}'
	x='{"SpecialToken": {"id": "x", "type_id": 2}}'
	tokenizer_json '"post_processor": {"type": "TemplateProcessing", "single": ['"$x, $a"'],
	    "pair": ['"$b, $x, $a"'], "special_tokens": {"x": {"ids": [1, 6]}}}' >t.json
	gives 'red\treds\n' '3 4 1 6 3|1 1 2 2 3' -v t.json -p -F ids,segments
	tokenizer_json '"post_processor": {"type": "RobertaProcessing", "cls": ["", 1], "sep": ["", 2]}' \
		'"added_tokens": [{"content": "<m>", "special": true, "lstrip": true}]' >t.json
	gives 'red <m>\t.\n' '1 3 8 2 2 6 2|0 0 0 0 0 0 0|0:0 0:3 4:7 0:0 0:0 0:1 0:0' -v t.json -p -F ids,segments,offsets
	tokenizer_json '"post_processor": {"type": "RobertaProcessing", "cls": ["", 1], "sep": ["", 2]}' \
		'"added_tokens": [{"content": "<m>", "special": true, "lstrip": true, "rstrip": true}]' >t.json
	gives ' <m>  .\n' '0:0 0:4 6:7 0:0' -v t.json -F offsets
}

@test "added tokens honour their flags, and take the next free id" {
	tokenizer_json '"added_tokens": [{"id": 77, "content": "X.Y"},
	    {"content": "Q", "normalized": false, "single_word": true},
	    {"content": "<m>", "special": true, "lstrip": true, "rstrip": true}]' >t.json
	gives 'redx.Yred\nQ Qs q\nred  <m> .\n' '3 8 3|0:3 3:6 6:9/9 0 0|0:1 2:4 5:6/3 10 6|0:3 3:9 9:10' \
		-v t.json --no-special -F ids,offsets
}

@test "stored padding supplies the pad token, but does not pad" {
	tokenizer_json '"padding": {"strategy": {"Fixed": 9}, "pad_token": "."}' >t.json
	gives 'red\n' '1 3 2' -v t.json -F ids
	gives 'red\n' '1 3 2 6' -v t.json -F ids -n 4
}

@test "what cannot be reproduced is refused by name" {
	while IFS='|' read -r member message; do
		tokenizer_json "$member" >t.json
		fails 1 "$message" '' -v t.json
	done <<-'EOF'
		"model": {"type": "Lattice"}|cannot reproduce a "Lattice" model
		"model": {"type": "BPE"}|needs an array of merges
		"model": {"unk_id": 0, "vocab": [["a", 0.5]]}|must be an array of tokens and scores
		"normalizer": {"type": "Other"}|t.json:8: wptok cannot reproduce the normalizer "Other"
		"normalizer": {"type": "Sequence", "normalizers": [{"type": "NFD"}, {"type": "Prepend"}]}|normalizer "Prepend"
		"normalizer": {"type": "Replace", "pattern": {"Regex": "a("}, "content": ""}|t.json:8: the regular expression does not compile: end pattern with unmatched parenthesis, in the normalizer "Replace" at "a("
		"normalizer": {"type": "BertNormalizer", "lowercase": 1}|lowercase must be true or false
		"pre_tokenizer": {"type": "UnicodeScripts"}|pre_tokenizer "UnicodeScripts"
		"pre_tokenizer": {"type": "Split", "pattern": {"Regex": "[a"}}|pre_tokenizer "Split" at "[a"
		"post_processor": {"type": "Other"}|post_processor "Other"
		"post_processor": {"type": "BertProcessing", "cls": ["", 99], "sep": ["", 2]}|id 99 is not in
		"post_processor": {"type": "TemplateProcessing", "single": []}|must use each text once
		"decoder": {"type": "Metaspace"}|replacement must be a string
		"model": {"vocab": {"big": 4000000000}}|an id must be a whole number
		"model": {"vocab": {"\ud800": 9}}|lone surrogate
		"added_tokens": 3|must be an array
		"version": 1.|t.json:8: invalid JSON
	EOF
}

@test "a failed download in a model's place is named as such" {
	printf 'version https://git-lfs.github.com/spec/v1\noid sha256:0\n' >vocab.txt
	printf '\n<!DOCTYPE HTML>\n[UNK]\n' >tokenizer.json
	echo '{"a": 0}' >vocab.json
	fails 1 'Git LFS pointer' '' -v vocab.txt
	fails 1 'HTML page' '' -v .
	fails 1 'has no "model"' '' -v vocab.json
	fails 1 'the folder has no tokenizer.json' '' -v ../bin
}

@test "a vocabulary may be a JSON array, or tokens with their ids" {
	echo '["[UNK]", "caf\u00e9", "red"]' >array
	printf 'red\t1\r\n[UNK]\t0\r\n\r\n' >numbered
	printf '[UNK]\t50\nred\t12\n' >counts
	gives 'red café\n' '2 1' -v array --no-special --keep-accents -F ids
	gives 'red x\n' '1 0' -v numbered --no-special -F ids
	fails 1 'counts:1: the numbers after the tabs are not the ids 0 to 1' '' -v counts
}

@test "a folder's other files override its vocabulary's defaults" {
	cp "$WPTOK_VOCAB" vocab.txt
	echo '{"do_lower_case": false, "tokenize_chinese_chars": false, "strip_accents": true,
	    "cls_token": "one", "additional_special_tokens": ["<B>"]}' >tokenizer_config.json
	echo '{"cls_token": {"content": "ten"}}' >special_tokens_map.json
	echo '{"<B>": 901, "<A>": 900}' >added_tokens.json
	gives 'Hello café 東京 <A><B>\n' '23 34 32 1 58 59 3' -v . -F ids
	gives '<A><B>\n' '58 1 48 1' -v . -F ids --no-special --split-special --uncased
	echo '{"<B>": 900, "<A>": 900}' >added_tokens.json
	gives '<B><A>\n' '59 58' -v . -F ids --no-special
	gives 'Hello\n' '23 34 3' -v vocab.txt -F ids
	echo '{"tokenizer_class": "BertJapaneseTokenizer"}' >tokenizer_config.json
	fails 1 'cannot reproduce the tokenizer "BertJapaneseTokenizer"' '' -v .
	tokenizer_json >tokenizer.json
	echo '{"do_lower_case": false, "tokenizer_class": "BertTokenizer"}' >tokenizer_config.json
	echo '{}' >special_tokens_map.json
	gives 'Red\n' '1 5 2' -v . -F ids
}

@test "decode joins and tidies, a line for each row" {
	gives '2 5 7 29 30 31 1 8 3 0\t1\n\n28 27\n' 'hello, unbelievable [UNK]!//##s kite' decode
	gives '2 27 28 3\n' '[CLS] kite ##s [SEP]' decode --keep-special -F tokens
	gives '{"input_ids": [2, 5, 3]}\n' hello decode -i jsonl
	gives 'n\tinput_ids\n1\t6\n' world decode --text input_ids
}

@test "decode refuses what is not an id" {
	fails 1 'stdin:2: the id 58 is outside the vocabulary' '5\n5 58\n' decode
	same "$out" hello
	fails 1 '"-1" is not an id' '-1\n' decode
	fails 1 'needs -i jsonl' '{"input_ids":[5]}\n' decode
	fails 2 'takes only tokens' '' decode -F ids
	fails 2 'is not an option of decode' '' decode -n 4
}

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

@test "an added token takes no id that is in use" {
	printf '[UNK]\n[CLS]\n[SEP]\nred\nblue\n' >vocab.txt
	echo '{"covid": 5}' >added_tokens.json
	echo 'first-id: 1' >c.yaml
	gives 'blue covid\n' '5 6' -v . -c c.yaml --no-special -F ids
	fails 2 'cannot give covid its id' '' vocab -v . -c c.yaml --export
	printf '[UNK]\nred\nred\nblue\n' >vocab.txt
	gives 'blue covid\n' '3 4' -v . --no-special -F ids
	tokenizer_json '"model": {"vocab": {"blue": 3}}' >t.json
	gives 'red blue\n' '3 3' -v t.json --no-special -F ids
	has "$err" '1 token has the id of another'
}
