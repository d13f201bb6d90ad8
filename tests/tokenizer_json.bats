#!/usr/bin/env bats
# tokenizer.json: its settings, and what is refused.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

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

@test "text that Replace puts before a text is refused where Hugging Face would repeat it" {
	tokenizer_json '"normalizer": {"type": "Sequence", "normalizers":
	    [{"type": "Replace", "pattern": {"Regex": "^(?=R)"}, "content": "."}, {"type": "Lowercase"}]}' >t.json
	fails 1 'stdin:2: wptok cannot reproduce a Replace of an empty match' 'red\nRed\n' -v t.json
}

@test "format 2.0 gives the ids of the file that it was made from" {
	unigram '"piece_normalizer": {"type": "Metaspace", "prepend": "always", "replacement": "▁", "whitespace_match": "any_unicode"}' \
		'"pre_tokenizer": {"type": "Split", "behavior": "MergedWithNext", "pattern": {"String": "▁"}}' \
		'"post_processor": {"type": "TemplateProcessing", "single": [{"seq": "A"}, {"ids": [9, 9], "type_id": 1}],
		    "pair": [{"seq": "A"}, {"seq": "B"}]}' >t.json
	gives 'a\t b\n' '4 6 9 9|0 0 1 1' -v t.json -F ids,segments
}

@test "a bad model gets one line" {
	roberta | sed 's/"lo w"/"lo x"/' >t.json
	fails 1 'a merge needs the token "x", which the vocabulary lacks' '' -v t.json
	roberta | sed 's/"type": "BPE"/&, "dropout": 0.1/' >t.json
	fails 1 'BPE dropout' '' -v t.json
	roberta | sed 's/"type": "BPE"/&, "byte_fallback": true, "end_of_word_suffix": "!"/' >t.json
	fails 1 byte_fallback '' -v t.json
	unigram | sed 's/-1.5/"low"/' >t.json
	fails 1 'the score of "ab" must be a number' '' -v t.json
	printf '\n\x0e\x80' >spiece.model
	fails 1 'this SentencePiece model is damaged' '' -v spiece.model
	deep=null
	for _ in {1..20}; do deep="{\"type\": \"Sequence\", \"normalizers\": [{\"type\": \"NFC\"}, $deep]}"; done
	unigram "\"normalizer\": $deep" >t.json
	fails 1 'nested more than 16 deep' '' -v t.json
}

@test "--add-token keeps an id of the vocabulary, or takes the next" {
	gives 'one[E1]kites\n' 'one [E1] kite [UNK]' --add-token '[E1],kite' --no-special -F tokens
	gives '[E1]\n' 58 --add-token '[E1]' --no-special -F ids
	has "$err" 'gets the new id 58'
}

@test "a text is refused even for the part that truncation drops" {
	echo '{"added_tokens": [{"id": 2, "content": "[X]", "special": true, "normalized": false}],
		"pre_tokenizer": {"type": "WhitespaceSplit"},
		"model": {"type": "Unigram", "unk_id": null, "vocab": [["a", -1], ["b", -1]]}}' >t.json
	fails 1 'stdin:1: the model has no piece' 'a a a a a a [X] z\n' -v t.json -n 4 --no-pad
	fails 1 'stdin:2: the model has no piece' 'b\na a a a a a [X] z\n' -v t.json -n 4 --no-pad
	fails 1 'stdin:1: the model has no piece' 'a a a a a a a [X] z\tb b b b b b b\n' -v t.json -p -n 5 --no-pad
}
