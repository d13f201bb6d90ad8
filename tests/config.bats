#!/usr/bin/env bats
# YAML configuration and the profiles.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "classic cuts the second text on a tie, and pads in the next segment" {
	gives 'one two\tred green\n[MASK]\t\n' '2 14 15 3 24 3|0 0 0 0 1 1/2 41 43 42 3 3|0 0 0 0 0 1' \
		-c classic -p -n 6 -F ids,segments
	gives 'one\n' '0 0 0 1' -c classic -n 4 -F segments
	gives 'a\tb\n' '0 0 0 1 1 2' -c classic -p -n 6 -F segments
	gives 'one\n' '2 14 3' -c classic -F ids
}

@test "android removes nothing, and splits only Unicode punctuation" {
	gives 'Hello a=b a,b a\xe2\x80\x8b a\vb [MASK]\n' 'Hello [UNK] a , b [UNK] a b [ [UNK] ]' -c android -F tokens
	gives 'a\xf0\xab\xa0\xa0b a\xf0\xac\xba\xb0b\n' '13 1 48 13 1 48' -c android -F ids
}

@test "android measures a word in bytes" {
	printf '%s\n' '[UNK]' é '##é' >v.txt
	gives "$(printf 'é%.0s' {1..50})\n$(printf 'é%.0s' {1..51})\n" 50/1 -c android -v v.txt -F length
}

@test "unknown characters can be split off, and their text kept" {
	printf 'config: android\nsplit-unknown: true\n' >split.yaml
	printf 'config: split.yaml\nkeep_unknown: yes\n' >keep.yaml
	gives 'kiteéés\n' '27 1 1 28|0:4 4:5 5:6 6:7' -c split.yaml -F ids,offsets
	gives 'kiteés\n' 'kite é ##s' -c keep.yaml -F tokens
}

# shellcheck disable=SC1112 # the curly quote is the text under test
@test "tfjs marks first pieces, applies NFKC and counts UTF-16" {
	echo '["[UNK]", "▁fi", "n", "▁café", "▁,", "▁a", "’", "▁🚲", "▁東", "京", "▁abc"]' >v.json
	gives 'ﬁN, CAFE\xcc\x81 🚲 a’ 東京 ab\n' '1 2 4 3 7 5 6 8 9 0|0:1 1:2 2:3 4:9 10:12 13:14 14:15 16:17 17:18 19:21' \
		-c tfjs -v v.json -F ids,offsets
	gives "a$(printf 'n%.0s' {1..200})\n" 201 -c tfjs -v v.json -F length
	gives 'ﬁN \xe0\xa7\x87\xe0\xa6\xbe\n' $'norm/fin/\xe0\xa7\x8b' words -c tfjs -v v.json -F norm
	gives '1 2 0 3\n' 'fin [UNK] café' decode -c tfjs -v v.json
}

@test "word-lm matches whole words as they stand, from id 1" {
	printf '%s\n' '</s>' '<unk>' The 'cat,' $'a\xc2\xa0b' '##s' >v.txt
	gives 'The cat, the Thes a\xc2\xa0b\n\n' '3 4 2 2 5 1/1' -c word-lm -v v.txt -F ids
	gives '3 4 6 2 1\n' 'The cat, ##s <unk>' decode -c word-lm -v v.txt
	gives '' '</s>' vocab -c word-lm -v v.txt --id 1
	has "$(wptok vocab -c word-lm -v v.txt)" 'whole words only'
}

@test "the longest piece and the template are settings" {
	printf 'max-piece-length: 4\ntemplate: "one A two two B [SEP]"\n' >c.yaml
	gives 'kites hello\n' '14 27 28 1 3' -c c.yaml -F ids
	gives 'a\tb\n' '14 13 15 15 48 3|0 0 0 0 1 1' -c c.yaml -p -F ids,segments
}

@test "the command line wins, and paths are relative to the file" {
	mkdir etc
	printf '%s\n' '[UNK]' Red red '[PAD]' >etc/words
	printf '\xef\xbb\xbfvocab: words\r\ncased: true\r\nmax_length: 2\r\nfields: [ids, length]\r\n' >etc/c.yaml
	printf 'no-special: On\r\njson: true\r\noffsets: false\r\n' >>etc/c.yaml
	gives 'Red\n' '{"input_ids":[1,3],"length":1}' -c etc/c.yaml
	gives 'Red\n' '2 3 3|1' -c etc/c.yaml --uncased -n 3 -f tsv
}

@test "keys obey the command line's rules" {
	while IFS='|' read -r text message; do
		printf '%b\n' "$text" >c.yaml
		fails 2 "c.yaml:1: $message" '' -c c.yaml
	done <<-'EOF'
		pack: stream\neos: true|pack needs -n
		overlap: 2|overlap needs -n
		labels: [a, b]|labels needs --label or --spans
		dtype: int64|dtype is for -f npy
		print-header: true\njson: true|print-header is for -f tsv
		offsets: true\nformat: bin|offsets has no place in -f bin
		truncate: first\noverlap: 1\nmax-length: 9|truncate cannot be used with --overlap
	EOF
}

@test "but a key gives way to the command line, and to a command that has no use for it" {
	printf 'format: arrow\ndtype: int64\nlabel: y\nlabels: [a]\nfields: [ids]\n' >c.yaml
	gives 'one\n' '2 14 3|-100 14 3' -c c.yaml -f tsv --lm-labels
	printf 'pack: stream\neos-token: "[SEP]"\nno-special: true\njson: true\n' >c.yaml
	gives '14\n' one decode -c c.yaml
	gives 'one\n' '{"file":"-","tokens":1}' count -c c.yaml
}

@test "a false flag means its opposite, and an empty file sets nothing" {
	printf 'uncased: false\noutput: "-"\n' >c.yaml
	gives 'Hello\n' '2 34 3' -c c.yaml -F ids
	echo --- >c.yaml
	gives 'Hello\n' '2 5 3' -c c.yaml -F ids
}

@test "a file wins over a profile of the same name" {
	echo 'fields: length' >android
	gives 'a\n' 3 -c android
	fails 2 'the profiles are android, classic, tfjs, word-lm' '' -c ios
}

@test "an error names the file, the line and the key" {
	while IFS='|' read -r text message; do
		printf 'quiet: true\n%b\n' "$text" >c.yaml
		fails 2 "c.yaml:$message" '' -c c.yaml
	done <<-'EOF'
		max-lenght: 4|2: max-lenght is an unknown key
		max-length\xc2\xa0: 4|2: there is a no-break space
		max-length: 4\xc2\xa0|2: max-length: there is a no-break space
		max-length: four|2: max-length takes a whole number
		max-word-length: 0|2: max-word-length takes a whole number from 1 to 1000000000, or none
		cased: maybe|2: cased takes true or false
		quiet: false|2: quiet is given twice
		unk-token: [UNK]|2: unk-token takes one value; one that starts with [ needs quotes
		piece-marker: ##|2: piece-marker needs a value
		template: B A|2: template needs the letter A once
		cased: true\nuncased: true|2: cased cannot be used with --uncased
		fields: [[ids]]|2: fields: a list may hold only plain values
		fields: {a: b}|2: fields: a value must be plain
		fields: &a [ids]\nkeep: *a|3: keep: YAML aliases are not supported
		\tcased: true|2: invalid YAML
		cased: true\n\x01|3: invalid YAML
	EOF
	echo 'config: c.yaml' >c.yaml
	fails 2 'more than 8 files' '' -c c.yaml
	fails 2 'is a key for a -c file' '' --whole-words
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
