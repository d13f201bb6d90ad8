#!/usr/bin/env bats
# Byte-level BPE, Unigram and the other stages, on small made-up models.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

BYTE_LEVEL='{"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true}'
PIECES='"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3, "Ġ": 4, "l": 5, "o": 6, "w": 7, "lo": 8, "low": 9,
    "Ġlow": 10, "'"'"'": 11, "s": 12, "'"'"'s": 13, "Ã": 14, "©": 15, "ow": 16, "Ċ": 17, "oo": 18, "<mask>": 19'

# roberta [MEMBER...]: later members override earlier ones.
roberta() {
	printf '{"model": {"type": "BPE", "vocab": {%s},
	    "merges": ["l o", ["o", "w"], "lo w", "Ġ low", "'"'"' s", "o o"]},
	"added_tokens": [{"content": "<mask>", "special": true, "normalized": true, "lstrip": true}],
	"pre_tokenizer": %s, "post_processor": {"type": "RobertaProcessing", "cls": ["<s>", 0],
	    "sep": ["</s>", 2], "trim_offsets": true, "add_prefix_space": false}' "$PIECES" "$BYTE_LEVEL"
	printf ',\n%s' "\"decoder\": $BYTE_LEVEL" "$@"
	echo '}'
}

unigram() {
	printf '{"model": {"type": "Unigram", "unk_id": 0, "vocab": [["<unk>", 0], ["▁", -2], ["a", -3], ["b", -3],
	    ["▁a", -4], ["ab", -1.5], ["▁b", -5e0], ["f", -3], ["i", -3], ["<pad>", 0]]},
	"pre_tokenizer": {"type": "Metaspace", "replacement": "▁"}'
	printf ',\n%s' '"decoder": {"type": "Metaspace", "replacement": "▁"}' "$@"
	echo '}'
}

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

@test "BPE merges the lowest rank first, and the leftmost on a tie" {
	roberta >t.json
	gives "low low's ow ooo\n" "<s> low Ġlow 's Ġ ow Ġ oo o </s>" -v t.json -F tokens
	gives "$(printf 'o%.0s' {1..201})\n" 103 -v t.json -F length
}

@test "a long word is merged in windows, with the same result and little memory" {
	skip_if_sanitized
	roberta >t.json
	awk 'BEGIN { for (x = 1; n++ < 4000000;) printf "%s", ((x = x * 75 % 65537) % 99 ? "o" : "low") }' >long.txt
	head -c 30000 long.txt >part.txt
	cmp <(wptok -v t.json --offsets part.txt) <(WPTOK_SIMD=plain wptok -v t.json --offsets part.txt)
	(ulimit -v 70000 && wptok -j 1 -v t.json -F length long.txt)
}

@test "byte-level tokens share a character's offsets, and lose their spaces" {
	roberta >t.json
	gives 'é  low <mask>\n' '0 14 15 4 10 19 2|-1 0 0 1 2 3 -1|0:0 0:1 0:1 2:2 3:6 7:13 0:0' -v t.json -F ids,words,offsets
	gives 'low\tlow\n' '0 9 2 2 9 2 1|0 0 0 0 0 0 0' -v t.json -p -n 7 -F ids,segments
}

@test "--prefix-space is for byte-level models, and word lists are told of it" {
	roberta >t.json
	gives 'low low\n' '0 10 10 2' -v t.json --prefix-space --pretokenized -F ids
	same "$err" ''
	gives 'low low\n' '0 9 9 2' -v t.json --pretokenized -F ids
	has "$err" 'see --prefix-space'
	gives 'low\n' 'ids/9' words -v t.json -i conll -F ids
	has "$err" 'see --prefix-space'
	fails 2 'whose pre-tokenizer is ByteLevel' '' --prefix-space
	fails 2 "--uncased is for a model with BERT's normalizer" '' -v t.json --uncased
	fails 2 'is for a model with WordPiece' '' -v t.json --unk-token x
}

@test "byte-level ids decode to one line, or to exact JSON" {
	roberta >t.json
	gives '0 9 17 14 15 10 14 2\n' 'low\né low�' decode -v t.json
	gives '9 17\n' '{"text":"low\n"}' decode -v t.json --json
	echo 'json: true' >shared.yaml && gives '9\n' low decode -v t.json -c shared.yaml
	roberta '"decoder": {"type": "CTC"}' >t.json
	gives 'low\n' '0 9 2' -v t.json -F ids
	fails 1 'cannot reproduce the decoder "CTC"' '9\n' decode -v t.json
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

# shellcheck disable=SC2154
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

@test "a RoBERTa folder may hold vocab.json and merges.txt, and its class gives the rest" {
	mkdir m && echo "{$PIECES}" >m/vocab.json && printf '#version: 0.2\r\nl o\r\nlo w\r\nĠ low\r\n' >m/merges.txt
	gives 'low low\n' '9 10' -v m -F ids
	echo '{}' >m/config.json
	fails 1 'no config has a tokenizer_class or a model_type' '' -v m
	echo '{"model_type": "roberta"}' >m/config.json
	gives 'low low <mask>\tlow\n' '0 9 10 19 2 2 9 2 1|0 0 0 0 0 0 0 0 0' -v m -p -n 9 -F ids,segments
	echo '{"add_prefix_space": true, "padding_side": "left", "model_max_length": 4}' >m/tokenizer_config.json
	gives 'low\n' '1 0 10 2' -v m -n model -F ids
	gives 'low low low\n' 5 -v m -F length
	has "$err" "1 row is longer than the model's limit of 4"
	echo '{"max_seq_length": 3}' >m/sentence_bert_config.json
	gives 'low low\n' '0 10 2' -v m -n model -F ids
	fails 2 'give a number' '' -n model
}

@test "a folder's class decides which keys count and which tokens are special" {
	mkdir m && tokenizer_json >m/tokenizer.json
	echo '{"do_lower_case": false, "tokenizer_class": "PreTrainedTokenizerFast", "x": Infinity}' >m/tokenizer_config.json
	gives 'Red\n' '1 3 2' -v m -F ids
	echo '{"additional_special_tokens": ["[E1]"], "clean_up_tokenization_spaces": true}' >m/tokenizer_config.json
	echo '{"model_type": "bert"}' >m/config.json
	gives '[MASK] [E1]\n' '1 8 9 2' -v m -F ids
	tokenizer_json '"normalizer": {"type": "BertNormalizer", "lowercase": false}' '"decoder": null' >m/tokenizer.json
	gives 'Red\n' '1 3 2' -v m -F ids
	has "$err" 'is lowercased as AutoTokenizer does it'
	gives 'Red\n' '1 5 2' -v m -F ids --cased
	gives '3 6\n' 'red.' decode -v m
	echo '{"tokenizer_class": "BertJapaneseTokenizer"}' >m/config.json
	fails 1 'splits or frames text in its own way' '' -v m
}

@test "--add-token keeps an id of the vocabulary, or takes the next" {
	gives 'one[E1]kites\n' 'one [E1] kite [UNK]' --add-token '[E1],kite' --no-special -F tokens
	gives '[E1]\n' 58 --add-token '[E1]' --no-special -F ids
	has "$err" 'gets the new id 58'
}
