#!/usr/bin/env bats
# Which model a name means, and whether Hugging Face's cache has all of it.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# cache NAME FILE...: make an entry with just these files, as links to blobs.  It sets $entry and $snapshot.
cache() {
	entry=$HOME/.cache/huggingface/hub/models--${1//\//--}
	snapshot=$entry/snapshots/c0
	rm -rf "$entry" && mkdir -p "$entry"/{refs,blobs,trees,.no_exist/c0/sub} "$snapshot/sub"
	printf c0 >"$entry/refs/main"
	for file in "${@:2}"; do
		case ${file#sub/} in
		tokenizer.json) tokenizer_json '"version": "1.0"' | sed 's/word": 9/word": 100/' ;;
		vocab.txt) cat "$WPTOK_VOCAB" ;;
		*) echo '{}' ;;
		esac >"$entry/blobs/${file/\//-}"
		ln -s "$entry/blobs/${file/\//-}" "$snapshot/$file"
	done
}

# marked FILE...: the hub has said that the model lacks these.
marked() {
	(cd "$entry/.no_exist/c0" && touch "$@")
}

# listed FILE...: snapshot_download has recorded that the model has these.
listed() {
	jq -n '{format_version: 1, files: ($ARGS.positional | map({(.): {size: 1}}) | add)}' --args "$@" >"$entry/trees/c0.json"
}

# stored NAME: as fetch leaves it.
stored() {
	local folder=$HOME/.local/share/wptok/models--${1//\//--}
	mkdir -p "$folder" && cp "$WPTOK_VOCAB" "$folder"
}

# is_whole [NAME], and lacks FILES [NAME]
is_whole() {
	feed 'red\n' -v "${1:-a/m}" -F tokens
	same "$code $out $err" '0 [CLS] red [SEP] '
}

lacks() {
	fails 1 "cache lacks $1, which may change the ids; run: wptok fetch ${2:-a/m}" '' -q -v "${2:-m}"
}

@test "a bare name that fits two models is an error, whose advice works" {
	stored a/m && cache a/m tokenizer.json
	gives 'red\n' '2 24 3' -v m -F ids
	cache b/m tokenizer.json tokenizer_config.json
	fails 1 'm is ambiguous; name one of a/m, b/m' '' -q -v m
	gives 'red\n' '1 3 2' -v b/m -F ids
	cache b/m config.json
	gives 'red\n' '2 24 3' -v m -F ids
	cache m tokenizer.json tokenizer_config.json
	fails 1 "m is ambiguous; name one of a/m, $snapshot" '' -v m
	gives 'red\n' '1 3 2' -v "$snapshot" -F ids
}

@test "a name that the hub has as it is means that model" {
	cache a/m vocab.txt tokenizer_config.json && cache m tokenizer.json tokenizer_config.json
	gives 'red\n' '1 3 2' -v m -F ids
	same "$err" ''
	stored m && stored b/m
	gives 'red\n' '2 24 3' -v m -F ids
	same "$err" ''
}

@test "a snapshot with no word on its config is an error, which fetch mends" {
	for files in tokenizer.json vocab.txt 'tokenizer.json config.json' 'tokenizer.json vocab.txt config.json' 'tokenizer.json spiece.model'; do
		# shellcheck disable=SC2086
		cache a/m $files
		lacks tokenizer_config.json
	done
	has "$err" 'a/m seems only partly downloaded'
	start_hub && mkdir -p ../hub/a/m/main && cp "$snapshot/tokenizer.json" ../hub/a/m/main
	wptok fetch a/m
	is_whole m
}

@test "a mark or the list of files shows that a model has no config" {
	cache a/m tokenizer.json && marked tokenizer_config.json
	is_whole
	cache a/m tokenizer.json && listed tokenizer.json model.safetensors sub/tokenizer_config.json
	is_whole
	for tree in '{"format_version": 2, "files": {}}' '{"format_version": 1, "files": {"tokenizer.json": {'; do
		echo "$tree" >"$entry/trees/c0.json"
		lacks tokenizer_config.json
	done
}

@test "what AutoTokenizer leaves after a download from a mirror, with no marks, is whole" {
	cache a/m tokenizer.json tokenizer_config.json
	is_whole
	cache a/m vocab.txt tokenizer_config.json config.json
	is_whole
	cache a/m tokenizer.json vocab.json merges.txt config.json
	is_whole
}

@test "each listed file that changes the ids must be there, and no other" {
	all=(tokenizer.json vocab.txt tokenizer_config.json special_tokens_map.json added_tokens.json config.json)
	for gone in tokenizer.json "${all[@]:2}"; do
		cache a/m "${all[@]}" && listed "${all[@]}" && rm "$snapshot/$gone"
		lacks "$gone"
		has "$err" 'a/m is only partly downloaded'
	done
	cache a/m tokenizer.json tokenizer_config.json && listed "${all[@]}" merges.txt sentence_bert_config.json
	lacks 'special_tokens_map.json, added_tokens.json, config.json'
	echo '{"tokenizer_class": "BertTokenizer", "added_tokens_decoder": {}}' >"$snapshot/tokenizer_config.json"
	is_whole
}

@test "a snapshot that lacks its vocabulary or its merges is an error" {
	cache a/m tokenizer_config.json
	lacks tokenizer.json
	listed tokenizer_config.json spiece.model
	lacks spiece.model
	cache a/m vocab.json tokenizer_config.json
	lacks merges.txt
}

@test "a link that leads nowhere is a file that is missing" {
	all=(tokenizer.json tokenizer_config.json added_tokens.json sentence_bert_config.json)
	for gone in "${all[@]}"; do
		cache a/m "${all[@]}" && rm "$entry/blobs/$gone"
		lacks "$gone"
	done
	cache a/m vocab.txt tokenizer_config.json && rm "$entry/blobs/vocab.txt"
	lacks vocab.txt
	cache a/m vocab.txt "${all[@]}" && rm "$entry/blobs/vocab.txt"
	is_whole
}

@test "a download that stopped is an error, unless it can only be of the weights" {
	small=$(printf 'a%.0s' {1..40}) large=$(printf 'b%.0s' {1..64})
	cache a/m vocab.txt tokenizer_config.json config.json
	touch "$entry/blobs/$large.incomplete"
	lacks tokenizer.json
	cache a/m tokenizer.json tokenizer_config.json config.json
	touch "$entry/blobs/$large.incomplete"
	is_whole
	touch "$entry/blobs/$small.0f0f0f0f.incomplete"
	lacks 'special_tokens_map.json, added_tokens.json'
	touch "$entry/blobs/$small"
	is_whole
	marked added_tokens.json
	lacks special_tokens_map.json
	marked special_tokens_map.json && rm "$entry/blobs/$small"
	is_whole
}

@test "a subfolder is found in the cache, and judged by its own files" {
	cache a/m sub/vocab.txt tokenizer.json tokenizer_config.json
	lacks tokenizer_config.json a/m/sub
	marked sub/tokenizer_config.json
	gives 'red\n' '2 24 3' -v a/m/sub -F ids
	listed sub/vocab.txt added_tokens.json
	is_whole a/m/sub
	listed sub/vocab.txt sub/added_tokens.json
	lacks added_tokens.json a/m/sub
	fails 1 'no such model' '' -v a/m/other
	echo ../snapshots/c0 >"$entry/refs/main"
	fails 1 'no such model' '' -v a/m/sub
	rm "$entry/refs/main"
	fails 1 'no such model' '' -v a/m/snapshots/c0
}
