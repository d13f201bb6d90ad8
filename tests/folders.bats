#!/usr/bin/env bats
# A folder gives AutoTokenizer's ids, or is refused.  `make conformance` draws thousands more.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# folder TYPE CONFIG: make m/ with its two configs.
folder() {
	rm -rf m && mkdir m
	echo "{\"model_type\": \"$1\"}" >m/config.json
	echo "$2" >m/tokenizer_config.json
}

# bpe ENTRY...: give m/ a vocab.json, and one merge of a and b.
bpe() {
	jq -n '$ARGS.positional | to_entries | map({(.value): .key}) | add' --args "$@" >m/vocab.json
	printf '#version: 0.2\na %s\n' "$2" >m/merges.txt
}

cased_json() {
	tokenizer_json '"normalizer": {"type": "BertNormalizer", "lowercase": false}' | sed 's/word": 9/word": 100/'
}

@test "a key that is absent has its class's default" {
	folder bert '{}' && cased_json >m/tokenizer.json
	gives 'Red\n' '1 3 2' -v m -F ids
	echo '{"do_lower_case": false}' >m/tokenizer_config.json
	gives 'Red\n' '1 5 2' -v m -F ids
	same "$err" ''
	echo '{"do_lower_case": true}' >m/sentence_bert_config.json
	gives 'Red\n' '1 3 2' -v m -F ids
}

@test "where the two versions differ, tokenizer.json decides and a note says so" {
	folder gpt2 '{}' && bpe a b ab 1 Ġ Ġ1 '<|endoftext|>'
	jq '{model: {type: "BPE", vocab: ., merges: ["a b", "Ġ 1"]}, pre_tokenizer: {type: "Sequence", pretokenizers: [
	    {type: "Digits", individual_digits: true}, {type: "ByteLevel", add_prefix_space: false}]}}' m/vocab.json >m/tokenizer.json
	gives 'ab 1\n' '2 4 3' -v m -F ids
	has "$err" 'transformers 4 and 5 differ on how it splits some texts; wptok follows tokenizer.json'
	jq '.pre_tokenizer |= .pretokenizers[1]' m/tokenizer.json >plain && mv plain m/tokenizer.json
	gives 'ab 1\n' '2 5' -v m -F ids
	same "$err" ''
}

@test "a DPR folder whose files disagree on case gives the ids of one version, not a mixture" {
	added='"added_tokens": [{"id": 8, "content": "Reds", "normalized": true}]'
	folder electra '{"tokenizer_class": "DPRReaderTokenizerFast"}'
	tokenizer_json "$added" | jq '.normalizer.lowercase = false' >m/tokenizer.json
	gives 'reds Reds Red\n' '1 3 4 8 5 2' -v m -F ids
	folder dpr '{"do_lower_case": false}'
	tokenizer_json "$added" >m/tokenizer.json
	gives 'reds Reds Red\n' '1 8 8 3 2' -v m -F ids
	has "$err" 'wptok follows tokenizer.json, with the normalizer that its class sets'
}

@test "the versions differ on a null [CLS], and on a token that only one file normalizes" {
	folder bert '{"cls_token": null}'
	tokenizer_json | jq '.post_processor = null' >m/tokenizer.json
	gives 'red\n' 3 -v m -F ids
	has "$err" 'its template'
	folder bert '{"tokenizer_class": "PreTrainedTokenizerFast",
	    "added_tokens_decoder": {"8": {"content": "Reds", "normalized": false}}}'
	tokenizer_json '"added_tokens": [{"id": 8, "content": "Reds", "normalized": true}]' |
		jq '.normalizer = {type: "Lowercase"}' >m/tokenizer.json
	gives 'reds Reds\n' '1 3 4 8 2' -v m -F ids
	has "$err" 'differ on its special tokens'
}

@test "special_tokens_map.json is read only where the config lists no added tokens" {
	folder bert '{}'
	printf '%s\n' '[PAD]' '[UNK]' '[CLS]' '[SEP]' '[MASK]' '<' '>' e >m/vocab.txt
	echo '{"additional_special_tokens": ["<e>"]}' >m/special_tokens_map.json
	gives '<e>\n' '2 8 3' -v m -F ids
	echo '{"added_tokens_decoder": {"0": {"content": "[PAD]", "special": true}}}' >m/tokenizer_config.json
	gives '<e>\n' '2 5 7 6 3' -v m -F ids
}

@test "a model type names its class" {
	folder opt '{"add_bos_token": true, "bos_token": "</s>", "eos_token": "</s>", "unk_token": "</s>"}'
	bpe a b ab '</s>'
	gives 'ab\n' '3 2' -v m -F ids
	folder clip '{}' && bpe a 'b</w>' 'ab</w>' 'a</w>' '<|startoftext|>' '<|endoftext|>'
	gives 'AB a\n' '4 2 3 5' -v m -F ids
	gives '4 3 2 1 5\n' 'a ab b' decode -v m
}

@test "a class with languages or code of its own is refused by name" {
	for type in whisper mbart nllb xlnet marian; do
		folder $type '{}' && cased_json >m/tokenizer.json
		fails 1 "cannot reproduce the tokenizer \"$type\"" '' -v m
		has "$err" 'for the ids of its tokenizer.json alone, name that file'
	done
	folder bert '{"auto_map": {"AutoTokenizer": ["own.Tokenizer", null]}}' && cased_json >m/tokenizer.json
	fails 1 "code of the model's own" '' -v m
	gives 'Red\n' '1 5 2' -v m/tokenizer.json -F ids
}

@test "a config that is not JSON is an error" {
	for file in config tokenizer_config special_tokens_map sentence_bert_config; do
		folder bert '{}' && cased_json >m/tokenizer.json
		echo '<html>Not found</html>' >m/$file.json
		fails 1 "m/$file.json" '' -v m
	done
}

@test "a class converts its .model file, where the sentencepiece library would differ" {
	folder llama '{"legacy": false}'
	# The appended field switches the dummy prefix off.
	{ answers llama.model && printf '\032\002\030\0'; } >m/tokenizer.model
	feed 'red\n' -v m/tokenizer.model -F tokens
	[[ $out != ▁* ]]
	feed 'red\n' -v m -F tokens
	has "$out" '<s> ▁'
	feed 'red  the\n' -v m -F words
	same "${out::4} ${out: -1}" '-1 0 1'
	mixed_text 300 >text
	cmp <(wptok -v m -F ids,words,offsets text) <(WPTOK_SIMD=plain wptok -v m -F ids,words,offsets text)
	folder t5 '{"legacy": false, "extra_ids": 1}' && answers t5.model >m/spiece.model
	gives '<extra_id_0> red\n' "<extra_id_0> $(wptok -v m/spiece.model -F tokens <<<red) </s>" -v m -F tokens
}

@test "a NUL piece gives way to byte fallback" {
	{ answers llama.model && printf '\n\010\n\001\0\025\0\0\200\277'; } >nul.model
	feed '\0\n' -v nul.model -F tokens
	has "$out" '<0x00>'
}

@test "fix_mistral_regex splits a large vocabulary's text at changes of case" {
	folder mistral '{"tokenizer_class": "PreTrainedTokenizerFast"}'
	jq -n '{model: {type: "BPE", merges: ["a B"], vocab: (["a", "B", "aB", (range(100000) | tostring)] | to_entries
	    | map({key: .value, value: .key}) | from_entries)}, pre_tokenizer: {type: "Sequence", pretokenizers: [
	    {type: "Split", pattern: {Regex: "\\p{L}+"}, behavior: "Isolated", invert: false},
	    {type: "ByteLevel", add_prefix_space: false, use_regex: false}]}}' >m/tokenizer.json
	gives 'aB\n' 2 -v m -F ids
	echo '{"tokenizer_class": "PreTrainedTokenizerFast", "fix_mistral_regex": true}' >m/tokenizer_config.json
	gives 'aB\n' '0 1' -v m -F ids
}

@test "an exported folder keeps the chat template, from either place" {
	folder bert '{"chat_template": "{{ a }}\n"}' && cp "$WPTOK_VOCAB" m
	wptok vocab -v m --export -o one/
	same "$(jq -c .chat_template one/tokenizer_config.json)" '"{{ a }}\n"'
	printf '{{ "b" }}' >m/chat_template.jinja
	wptok vocab -v m --export -o two/
	same "$(jq -r .chat_template two/tokenizer_config.json)" '{{ "b" }}'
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

@test "--allow-special overrules a folder that splits special tokens, and is refused where nothing does" {
	mkdir m && cp "$WPTOK_VOCAB" m/vocab.txt
	fails 2 'needs --prefix or --chat' '' -v m --allow-special
	echo '{"tokenizer_class": "BertTokenizer", "split_special_tokens": true}' >m/tokenizer_config.json
	gives '[MASK]\n' '41 43 42' -v m --no-special -F ids
	gives '[MASK]\n' 4 -v m --no-special -F ids --allow-special
}
