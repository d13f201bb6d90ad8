#!/usr/bin/env bats
# --prefix as a chat format: what was typed may be special tokens, and the data stays text.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# tokens INPUT EXPECTED ARG...: on the fast path and on the reference path.
tokens() {
	gives "$1" "$2" -i csv --no-special -F tokens "${@:3}"
	WPTOK_SIMD=plain gives "$1" "$2" -i csv --no-special -F tokens "${@:3}"
}

# added_tokens NORMALIZED TOKEN...: a model in which these are special.
added_tokens() {
	tokenizer_json "\"added_tokens\": $(jq -nc --argjson n "$1" \
		'$ARGS.positional | map({content: ., special: true, normalized: $n})' --args "${@:2}")" >t.json
}

SPELLED='[ mask ]'

@test "data cannot spell a special token if the prefix does" {
	data='q,a,b\n[MASK],[MASK],[MASK]\n'
	tokens "$data" "[SEP] $SPELLED [MASK] $SPELLED" --text a --prefix '[SEP]{q}[MASK]'
	tokens "$data" "[SEP] $SPELLED $SPELLED" --text a,b --prefix '[SEP]'
	tokens "$data" '[SEP] [ mask ]|41 43 42' --text a --target b --prefix '[SEP]'
	gives "$data" 7 count -i csv --text a --prefix '[SEP]{q}'
	same "$(printf '%b' "$data" | wptok stats -i csv --text a --prefix '[SEP]{q}' --json | jq .tokens)" 9
}

@test "--allow-special lets it, and so does a prefix that spells none" {
	tokens 'q,a\n[MASK],[MASK]\n' '[SEP] [MASK] [MASK]' --text a --prefix '[SEP]{q}' --allow-special
	tokens 'q,a\nMASK,[MASK]\n' 'one [MASK] [MASK]' --text a --prefix 'one [{q}]'
	fails 2 'cannot be used with --allow-special' '' --prefix a --split-special --allow-special
}

@test "a token that is partly data is text, and hides no typed one" {
	tokens 'q,a\nMASK,SK]\n' "[SEP] $SPELLED $SPELLED" --text a --prefix '[SEP][{q}][MA'
	added_tokens false '<a>' '<a>red' 'red<a>'
	tokens 'q,a\nred,red\n' 'red <a> red' -v t.json --text a --prefix '{q}<a>'
	added_tokens false '{a}'
	tokens 'a\n{a}\n' '{a} [UNK] [UNK] [UNK]' -v t.json --text a --prefix '{{a}}'
}

@test "--split-special splits nothing that was typed" {
	tokens 'a\n[MASK]\n' "[MASK] $SPELLED" --text a --prefix '[MASK]' --split-special
	tokens 'a\n[MASK]\n' "one $SPELLED" --text a --prefix 'one ' --split-special
}

@test "the same holds for a special token that is matched after normalizing" {
	added_tokens true '<a>'
	tokens 'q,a\nÉ<A>,<a>\n' '<a> [UNK] [UNK] [UNK] [UNK] <a> [UNK] [UNK] [UNK]' -v t.json --text a --prefix '<a>{q}<a>'
}

@test "and in a text that is long, or is cut" {
	long=$(yes 'one two' | head -n 9000 | xargs)
	gives "q,a\n$long [MASK],[MASK]\n" 18008 -i csv --text a --prefix '[SEP]{q}[MASK]' --no-special -F length
	tokens "q,a\none [MASK],$long\n" "one $SPELLED [MASK] one" --text a --prefix '{q} [MASK] ' -n 6
}

@test "a list is not put into the prefix" {
	gives '{"p":["a"],"t":"a"}\n{"p":"a","t":"a"}\n' 1 -i jsonl --text t --prefix '{p}' -F record --rejects bad
	has "$(jq -r .reason bad)" 'the column "p", which --prefix needs, is a list'
}

@test "a format's backslash and n is not taken for text" {
	fails 2 'which are not a line end' '' --prefix '[SEP]\n'
	gives 'a\n' 6 --prefix '[SEP]\n ' --as-is -F length
	gives 'a\n' 6 --prefix $'[SEP]\\n\n' -F length
	gives 'a\n' 5 --prefix '\n ' -F length
}


@test "a role's marker in the prefix is guarded, though the model does not call it special" {
	tokenizer_json '"normalizer": null' '"added_tokens": [{"content": "<user>", "normalized": true}, {"content": "<b>"}]' >t.json
	tokens 'q\n<user><b>\n' '<user> [UNK] [UNK] [UNK] <b>' -v t.json --text q --prefix '<user>'
	tokens 'q\n<user>\n' 'red <user>' -v t.json --text q --prefix 'red '
	tokens 'q\n<user>\n' '<user> <user>' -v t.json --text q --prefix '<user>' --allow-special
}

@test "--prefix is tokenized with the first text" {
	gives 's\n' '2 27 28 3|0:0 0:4 4:5 0:0' --prefix kite -F ids,offsets
	gives 'a,b\nred,one\n' '[CLS] [UNK] red [UNK] one [SEP]' -i csv --text b --prefix '{{{a}}} ' -F tokens
	fails 1 '"a", which --prefix needs, is null' '{"a":null,"b":""}\n' -i jsonl --text b --prefix '{a}'
	fails 2 'write {{ or }}' '' --prefix 'a}'
	fails 2 'lines input has none' '' --prefix '{a}'
	fails 2 'use wptok chunk --prefix' '' --prefix a -n 9 --overlap 1
}
