#!/usr/bin/env bats
# TSV, CSV, JSON Lines, CoNLL and whole files, as people save them.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# reads FORMAT INPUT [ARG...]: for any read size it holds the same two records.
reads() {
	for bytes in 1 4096; do
		WPTOK_BATCH_BYTES=$bytes gives "$2" '7|0|14 7 15|0:3 3:4 5:8/8|1|19|0:3' \
			-i "$1" --text text --keep id --no-special -F record,ids,offsets "${@:3}"
	done
}

@test "CSV gives the same records however it was saved" {
	reads csv 'id,text\n7,"one, two"\n8,six\n'
	same "$err" ''
	reads csv '\xef\xbb\xbf"ID"," Text "\r\n"7","one, two"\r\n"8","six"'
	reads csv 'id;text\r7;one, two\r8;six\r'
	reads csv 'id\ttext\n7\tone, two\n8\tsix\n'
	reads csv 'sep=|\nid|text\n7|one, two\n8|six\n'
	reads csv 'id:text\n7:one, two\n8:six\n' -d :
	reads csv 'id, text\n7, "one, two" \n8,   six\n'
	reads csv 'id,text,\n7,"one, two",\n8,six,,\n'
	reads csv ',text,x,id\n0,"one, two",5" nail,7\r\r\n1,six,"a\n""b"",",8\n'
	reads csv 'Report;;\nMade today, by us\n\nid;text\n;\n7;one, two\n"";" "\n8;six\n  \n'
	same "$err" 'wptok: stdin: skipped 2 title rows and 4 empty rows'
}

@test "so does TSV" {
	reads tsv 'id\ttext\n7\tone, two\n8\tsix\n'
	reads tsv 'Title\r\n\r\nID\tTEXT\t\r\n7\tone, two\t\r\n\t\r\n8\tsix'
	reads tsv 'id\ttext\r7\tone, two\r8\tsix\r'
	gives '"a\tb\\\n' 'b\|46 13' -i tsv --text 1 --keep 2 --no-special -F ids
}

@test "so does JSON, as lines or as one array" {
	reads jsonl '{"id":7,"text":"one, two"}\n{"text":"x","text":"s\\u0069x","id":"8"}\n'
	reads jsonl '\xef\xbb\xbf{"ID": 7, "Text": ["one,", "two"]}\r\n\r\n\xef\xbb\xbf {"id": 8, "text": "six"}'
	reads jsonl '{"id":7,"text":"one, two"}\r{"id":8,"text":"six"}\r'
	reads jsonl '\n[\n {"id": 7, "x": "]\\\\\\",{",\n  "text": "one, two"},\n {"id": 8, "x": [[]], "text": "six"}\n]\n'
	gives ' [ ]\n' '' -i jsonl --text text
}

@test "a lone pair of quotes is a CSV record" {
	gives 'text\n""\n\na\n' '0|2/1|3' -i csv --text text -F record,length
}

@test "columns can be numbers, with or without a header" {
	gives 'a,b\n' '13 48' -i csv --text 1,2 --no-special -F ids
	gives 'Title;\nx;y\na;b\n' 48 -i csv --text 2 --header --no-special -F ids
	fails 1 'stdin:3: the row has fewer cells' 'a,b;c\na,b\na;c\n' -i csv --text 1
}

@test "a JSON column can be a path, or a key with a dot" {
	gives '{"a":{"B":["x","one"]},"a.c":"two"}\n' '14 15' -i jsonl --text a.b.1,a.c --no-special -F ids
}

@test "a bad table names its line and its cause" {
	while IFS='|' read -r format input message; do
		fails 1 "stdin:$message" "$input" -i "$format" --text text
	done <<-'EOF'
		csv|Title\nid;body\n1;a\n|2: there is no column "text"; the columns are "id", "body"
		csv|text,text\n|1: several columns are named "text"
		csv|id,text\n1,"a\nb"\n2\n|4: the row has 1 cell, too few for column text
		csv|text\na, b\n|2: the row has more filled cells than the header's 1
		csv|text\n"a\nb\n|2: a quoted cell is never closed
		csv|text\n"a "b" c"\n|2: text follows a cell's closing quote
		csv|text\n"a\n\xff"\n|3: invalid UTF-8
		csv|t\xe9xt\n|1: invalid UTF-8
		tsv|id\t"text"\n|1: there is no column "text"; the columns are "id", ""text"" (see --quotes)
		tsv|id;text\n|1: there is no column "text"; the columns are "id;text" (tsv has only tabs
		tsv|text\na\tb\n|2: the row has more filled cells
		jsonl|{"id":1,"body":2}|1: there is no key "text"; the keys are "id", "body"
		jsonl|\n{"text":null}|2: the text "text" is null
		jsonl|{"text":["a",1]}|1: the text "text" is ["a",1]
		jsonl|{"text":"\\ud800"}|1: a string holds a lone surrogate escape
		jsonl|{"text":NaN}|1: the text "text" is null
		jsonl|{"text":"a","x":NaN,"y":None}|1: invalid JSON
		jsonl|[{"text":"a","x":NaN,\n"y":'b'}]|2: invalid JSON
		jsonl|{\n"text":"a"}|1: invalid JSON: it ends too soon; each object must be on one line
		jsonl|text|1: a record must be a JSON object
		jsonl|[{"text":"a"},\n{"text":"a"}|2: the file opens a JSON array, but does not end by closing it
		jsonl|[{"text":"a"},\n{"text":\n}]|3: invalid JSON
	EOF
	gives '{"text":"a\\ud800 b"}' '0:1 3:4' -i jsonl --text text --invalid replace --no-special -F offsets
}

@test "input options that do not suit the format are bad usage" {
	fails 2 'stdin: --text needs -i' '' --text a
	fails 2 '-i csv needs --text' '' -i csv
	fails 2 '--keep does not apply to lines input' '' --keep id
	fails 2 'does not apply to tsv' '' -i tsv --text 1 -d ,
	fails 2 'does not apply to jsonl' '' -i jsonl --text a -z
	fails 2 'takes COL[,COL]' '' -i tsv --text 1,2,3
	fails 2 'no column 0' '' -i tsv --text 0
	fails 2 'one ASCII character' '' -i csv --text 1 -d ab
	fails 2 'also a key of the output' '' -i csv --text a --keep input_ids
	fails 2 'the columns of conllu are id, form' '' -i conllu --text word
}

@test "each file has its own format and header" {
	printf 'id,text\n1,one\n' >a.CSV
	printf 'text;id\ntwo;2\n' >b.csv
	echo '{"id":3,"text":"six"}' >c.jsonl
	gives '' '1|0|14/2|1|15/3|2|19' --text text --keep id --no-special -F record,ids a.CSV b.csv c.jsonl
}

@test "a table is not read as plain lines unless -i says so" {
	printf 'one\ttwo\n' | tee t.csv t.tsv t.JSONL t.json t.conllu t.txt | gzip >t.jsonl.gz
	for name in t.csv t.tsv t.JSONL t.json t.jsonl.gz; do
		fails 2 "$name: this is" '' t.txt $name
		fails 2 'name its text with --text' '' stats $name
		gives '' 4 -i lines -F length $name
	done
	fails 2 'say -i conllu' '' t.conllu
	gives '' 5 -p -F length t.tsv
	gives '' '2|t.csv' count t.csv
}

@test "kept values stay what they were" {
	json='{"t":"a","n":1.50,"s":"\\u00e9\\t\\\\","o":{"k": [null]}}\n'
	gives "$json" '{"n":1.50,"s":"\u00e9\t\\","o":{"k": [null]},"length":3}' -i jsonl --text t --keep n,s,o --json -F length
	gives "$json" 'n|s|o|length/1.50|é\t\\|{"k": [null]}|3' -i jsonl --text t --keep n,s,o -F length --print-header
	gives 't,k\na,"007\n""\x01"\n' '{"k":"007\n\"\u0001","length":3}' -i csv --text t --keep k --json -F length
	gives '[{"t":"a","k":[1,\n  2]}]' '{"k":[1,2],"length":3}' -i jsonl --text t --keep k --json -F length
}

@test "Python's NaN and Infinity are null, but not inside a string" {
	gives '{"t":"a","a":NaN,"b":[-Infinity, Infinity],"c":"\\" NaN"}' '{"a":null,"b":[null, null],"c":"\" NaN","length":3}' \
		-i jsonl --text t --keep a,b,c --json -F length
}

@test "quoted line breaks keep records and lines right on any thread count" {
	awk 'BEGIN { print "id,text"; for (i = 0; i < 3000; i++) printf "%d,\"one\n\"\"%d,\n\"\n", i, i; print "x" }' >t.csv
	for threads in 1 5; do
		WPTOK_BATCH_BYTES=333 fails 1 't.csv:9002: the row has 1 cell' '' -j$threads --text text --keep id -F record t.csv
		same "$out" "$(seq 0 2999 | sed 's/.*/&|&/')"
	done
}

@test "CoNLL sentences are words joined by a space" {
	for bytes in 1 4096; do
		WPTOK_BATCH_BYTES=$bytes gives '-DOCSTART- O\n\nkites  N\r\n#\tX Y\r\n \r\n\nsix O' \
			'["N","X Y"]|27 28 1|0 0 1|0:4 4:5 6:7/["O"]|19|0|0:3' -i conll --keep 2 --no-special -F ids,words,offsets
	done
	fails 1 'stdin:4: the line has too few columns' 'a O\n\nb O\nc\n' -i conll --keep 2
}

@test "CoNLL-U skips comments, ranges and empty nodes" {
	gives '# c\n1-2\tdont\t_\n1\tdo\tV\n2\tnot\tP\n2.1\tx\t_\n\n# end\n' '{"lemma":["V","P"],"input_ids":[54,55]}' \
		-i conllu --keep lemma --no-special --json -F ids
}

@test "--pretokenized counts the runs between white space" {
	gives 'one,\xc2\xa0\xe2\x80\x8b two\vsix\n' '0 0 2 3|0:3 3:4 7:10 11:14' --pretokenized --no-special -F words,offsets
}

@test "-i files makes a record of each file, even an empty one" {
	printf 'one\r\ntwo\n' >a
	: >b
	gives 'six' '0:3 5:8//0:3' -i files --no-special -F offsets a b -
}

@test "-d takes a tab by name" {
	reads csv 'id\ttext\n7\t"one, two"\n8\tsix\n' -d '\t'
}

@test "--max-record-bytes judges each record alone, however the input arrives" {
	reads csv "id,text\r7,\"one, two\"\r8,six\r,\r,\r" --max-record-bytes 12
	for bytes in 1 4096; do
		WPTOK_BATCH_BYTES=$bytes fails 1 'stdin:1: the record is longer' 'a\n            \nb\n' -i conll --max-record-bytes 5
	done
}

@test "JSON output escapes every control character, wherever it stands" {
	jq -nc 'range(32) as $c | range(9) as $at | {t: "", k: ("0123456789"[:$at] + ([$c] | implode) + "0123456789")}' >in.jsonl
	wptok chunk -n 99 in.jsonl --text k >out
	run -1 env LC_ALL=C grep -a '[[:cntrl:]]' out
}

@test "--types gives kept columns their types in JSON and Arrow" {
	printf '%s\n' t,i,f,b,s 'a, 007,3,TRUE,12' 'a,1.0,.1,0,' 'a,,  ,,x' a,-9223372036854775808,1e300,false,null >in.csv
	job=(in.csv --text t --keep 'i,f,b,s' --types 'i=int,f=float,b=bool,s=string' -F length)
	gives '' '{"i":7,"f":3.0,"b":true,"s":"12","length":3}/{"i":1,"f":0.1,"b":false,"s":"","length":3}/'\
'{"i":null,"f":null,"b":null,"s":"x","length":3}/{"i":-9223372036854775808,"f":1e+300,"b":false,"s":"null","length":3}' \
		"${job[@]}" --json
	for _ in 1 2 3 4 5 6 7; do sed 1d in.csv >>more.csv && cat more.csv >>in.csv; done
	wptok "${job[@]}" -f arrow | from_arrow | jq -c . | cmp - <(wptok "${job[@]}" --json | jq -c .)
	same "$(echo '{"t":"a","s":null}' | wptok chunk -n 9 -i jsonl --text t --keep s --types s=string -f arrow | from_arrow | jq .s)" null
	gives '{"t":"a","n":2}' '{"n":2.0,"text":"a"}' words -i jsonl --text t --keep n --types n=float --json -F text
}

@test "a value of another type than --types says is a bad record" {
	for pair in int:1.5 int:9223372036854775808 'int:"1"' 'int:[1]' int:true float:1e999 'float:"x"' bool:1 string:1 'string:["a"]'; do
		fails 1 "stdin:1: the column \"k\" has ${pair#*:}, which is not of the type ${pair%%:*}" \
			"{\"t\":\"a\",\"k\":${pair#*:}}" -i jsonl --text t --keep k --types "k=${pair%%:*}" --json
	done
	gives 't,k\na,nan\na,2\n' '{"k":2.0,"record":1}' -i csv --text t --keep k --types k=float --json -F record --rejects bad
	fails 2 'names j, which --keep does not' '' -i csv --text t --keep k --types j=int --json
	fails 2 'not "k=date"' '' -i csv --text t --keep k --types k=date --json
	fails 2 'names k twice' '' -i csv --text t --keep k --types k=int,k=bool --json
	fails 2 'is for -f json and -f arrow' '' -i csv --text t --keep k --types k=int
}
