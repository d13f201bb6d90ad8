#!/usr/bin/env bats
# What all tables share: choosing a format, and keeping columns.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "-H keeps the file's name as given" {
	echo hello >a.txt
	gives 'world\n' './a.txt|2 5 3/-|2 6 3' -H ./a.txt - -F ids
	gives '' 'file|text/a.txt|hello' words -H a.txt -F text
	gives '' '{"file":"a.txt","record":0,"chunk":0,"start":0,"end":5,"length":3,"text":"hello"}' chunk -H -n 9 a.txt
	fails 2 'has no place in -f bin' '' -H -f bin
}

@test "binary files are refused by name, whatever the options" {
	while IFS='|' read -r input name; do
		fails 1 "stdin: this is $name" "$input" --invalid replace
		WPTOK_BATCH_BYTES=1 fails 1 "this is $name" "$input" --encoding latin1 -i csv --text 1
		same "$out" ''
	done <<-'EOF'
		\x1f\x8b\x08\0\n|compressed with gzip
		\x28\xb5\x2f\xfd\n|compressed with zstd
		\xfd7zXZ\0\n|compressed with xz
		BZh91AY&SY\n|compressed with bzip2
		PAR1\x15\x04\n|Parquet
		PK\x03\x04\n|a zip archive, or an xlsx
		\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1|an xls workbook
	EOF
	gzip <"$WPTOK_VOCAB" >vocab.txt
	fails 1 'vocab.txt: this is compressed with gzip' '' -v vocab.txt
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

@test "--max-record-bytes judges each record alone, however the input arrives" {
	reads csv "id,text\r7,\"one, two\"\r8,six\r,\r,\r" --max-record-bytes 12
	for bytes in 1 4096; do
		WPTOK_BATCH_BYTES=$bytes fails 1 'stdin:1: the record is longer' 'a\n            \nb\n' -i conll --max-record-bytes 5
	done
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
