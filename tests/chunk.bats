#!/usr/bin/env bats
# wptok chunk.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# chunks INPUT EXPECTED ARG...: the texts, with | between.
file_chunks() {
	feed "$1" chunk -i files "${@:3}"
	same "$(jq -c .text ../stdout | paste -s -d '|' - | tr -d '"')" "$2"
}

# chunks INPUT EXPECTED ARG...: the chunks' texts, with / between them.
chunks() {
	feed "$1" chunk --no-special "${@:3}"
	same "$(sed -E 's/.*"text":"(.*)"}/\1/' ../stdout | paste -sd/ -)" "$2"
}

@test "an overlap starts after white space, unless the script has none" {
	file_chunks 'one two.three four five six' 'one two.three four|four five six' -n 7 --overlap 3
	file_chunks '東京東京東京' '東京東京|東京東京' -n 6 --overlap 2
}

@test "a heading stays with what follows it" {
	file_chunks 'one two three four\n\n# red\n\nfive six seven' 'one two three four|# red\n\nfive six seven' -n 8
	file_chunks 'one two\n\nred\n===\n\nfive six' 'one two|red\n===\n\nfive six' -n 8
}

@test "a chunk ends before a code fence that it cannot hold" {
	file_chunks 'one two three four five\n~~~\n# a\n\nred\n~~~' 'one two three four five|~~~\n# a\n\nred\n~~~' -n 13
}

@test "a chunk has its place, its length and the original text" {
	gives 'k,t\n7, é "one" two \n8, \n' '{"k":"7","record":0,"chunk":0,"start":1,"end":8,"length":6,"text":"é \"one\""}/'\
'{"k":"7","record":0,"chunk":1,"start":9,"end":12,"length":3,"text":"two"}' chunk -n 6 -i csv --text t --keep k
	same "$err" 'wptok: 1 blank record gave no chunk'
	fails 2 'needs -n' '' chunk
	fails 2 '--overlap must be less' '' chunk -n 4 --overlap 2
}

@test "chunks end at a paragraph, a sentence, a word, or inside one that is too long" {
	chunks 'a a a a\n\nb. b b\0' 'a a a a/b. b b' -z -n 6
	chunks 'a a a." b b b\n' 'a a a.\"/b b b' -n 6
	chunks 'a. b b b b b b\n' 'a. b b b b/b b' -n 6
	chunks '東東東。京京京\n' '東東東。/京京京' -n 6
	chunks 'a a unbelievable\n' 'a a/unbelievable' -n 4
	chunks 'b aaaaa\n' 'b/aaa/aa' -n 3
	chunks 'one two six ten red\n' 'one two six/six ten red' -n 3 --overlap 1
	chunks 'a b unbelievable\n' 'a b/unbelievable' -n 3 --overlap 2
	fails 1 'raise -n' '뷁\n' chunk -v builtin -n 3
}

@test "chunks of random texts fit their budget and lose nothing" {
	skip_if_checking_threads
	"$BUILD/tests/unit/test_chunks"
}

@test "chunks of code, logs and lists are whole lines, with their indentation" {
	chunks '  a b\n    b a\n\ta a a\0' '  a b\n    b a/\ta a a' -z -n 6
	chunks '- a\n- a. b b\n- a\0' '- a/- a. b b/- a' -z -n 6
	chunks '1 a\n2 b\n 3 a\n4 b b\0' '1 a\n2 b\n 3 a/ 3 a\n4 b b' -z -n 6 --overlap 3
	chunks 'a a a a\nb b b\0' 'a a a a/b b b' -z -n 6
	# In wrapped prose, a sentence is still the better cut.
	chunks 'a a\nb a. b\na b\0' 'a a\nb a./b\na b' -z -n 7
	chunks 'a b\na a. b\na b\0' 'a b\na a. b/a b' -z -n 7
	# Comments are no headings.
	chunks 'a\n  # a a\n  # b b\0' 'a\n  # a a/  # b b' -z -n 6
	chunks 'a\n# a a\n# b b\nb\0' 'a\n# a a/# b b\nb' -z -n 6
	chunks 'a a.\n\n  b.\n\n  a.\0' 'a a.\n\n  b./  b.\n\n  a.' -z -n 5 --overlap 2
	chunks '  a b\n' 'a b' -n 6
}

@test "indentation gives way to a word that would not fit beside it" {
	answers roberta >m.json
	chunks 'red\n                    red\0' 'red/red' -v m.json -z -n 4
}

@test "a run of letters is cut only if it alone is too long" {
	answers unigram >m.json
	for word in kites unable; do
		length=$(echo "$word" | wptok -v m.json --no-special -F length)
		feed "red,$word,red\n" chunk -v m.json --no-special -n $((length + 2))
		has "$out" "$word"
	done
	chunks '東東,京京京京\n' '東東,/京京京京' -n 6
	chunks '東東東東京京京\n' '東東東東/東京京京' -n 4 --overlap 1
}

@test "a chunk's text and length include the prefix, and its place does not" {
	feed 'one two three four five\n' chunk -n 6 --prefix 'red, '
	same "$(jq -c '[.start, .end, .length, .text]' ../stdout | paste -s -d ' ' -)" \
		'[0,7,6,"red, one two"] [8,18,6,"red, three four"] [19,23,5,"red, five"]'
	fails 1 'leave no room' 'one\n' chunk -n 4 --prefix 'red, '
}

@test "chunk does not cut a word at a vowel sign" {
	tokenizer_json '"pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": false}' '"normalizer": null' >t.json
	for n in 9 10 11 12 13; do
		yes 'நான் தமிழ்' | head -n 20 | tr '\n' ' ' | wptok chunk -v t.json -n "$n" | jq -r .text
	done | tr ' ' '\n' | sort -u >words
	same "$(wc -l <words)" 2
}
