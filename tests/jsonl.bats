#!/usr/bin/env bats
# JSON Lines, in and out.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "a JSON document, indented or not, points to the recipe" {
	fails 1 'stdin:1: this is an indented JSON document' '{\r\n "data": [\n  {"p": []}\n ]\n}\n' -i jsonl --text q
	has "$err" wptok-recipes
	fails 1 'wptok-recipes' '{"data": [{"p": []}]}' -i jsonl --text q
}

@test "so does JSON, as lines or as one array" {
	reads jsonl '{"id":7,"text":"one, two"}\n{"text":"x","text":"s\\u0069x","id":"8"}\n'
	reads jsonl '\xef\xbb\xbf{"ID": 7, "Text": ["one,", "two"]}\r\n\r\n\xef\xbb\xbf {"id": 8, "text": "six"}'
	reads jsonl '{"id":7,"text":"one, two"}\r{"id":8,"text":"six"}\r'
	reads jsonl '\n[\n {"id": 7, "x": "]\\\\\\",{",\n  "text": "one, two"},\n {"id": 8, "x": [[]], "text": "six"}\n]\n'
	gives ' [ ]\n' '' -i jsonl --text text
}

@test "a JSON column can be a path, or a key with a dot" {
	gives '{"a":{"B":["x","one"]},"a.c":"two"}\n' '14 15' -i jsonl --text a.b.1,a.c --no-special -F ids
}

@test "Python's NaN and Infinity are null, but not inside a string" {
	gives '{"t":"a","a":NaN,"b":[-Infinity, Infinity],"c":"\\" NaN"}' '{"a":null,"b":[null, null],"c":"\" NaN","length":3}' \
		-i jsonl --text t --keep a,b,c --json -F length
}

@test "JSON output escapes every control character, wherever it stands" {
	jq -nc 'range(32) as $c | range(9) as $at | {t: "", k: ("0123456789"[:$at] + ([$c] | implode) + "0123456789")}' >in.jsonl
	wptok chunk -n 99 in.jsonl --text k >out
	run -1 env LC_ALL=C grep -a '[[:cntrl:]]' out
}
