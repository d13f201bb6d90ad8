#!/usr/bin/env bats
# Packed input, prefixes, rejects, spans, label sets and Arrow.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

TAGS=(--labels 'O,B-X,I-X,B-Y' -F labels)

# stand_in NAME SCRIPT: a program of that name, first in PATH.
stand_in() {
	printf '#!/bin/sh\n%s\n' "$2" >"../bin/$1" && chmod +x "../bin/$1"
}

@test "compressed files are read, with the format of the extension before" {
	for pair in gzip:gz zstd:zst xz:xz bzip2:bz2; do
		command -v "${pair%:*}" || continue
		printf 't\nhello\n' | "${pair%:*}" >"-a b.CSV.${pair#*:}"
		gives '' '2 5 3' --text t -F ids -- "-a b.CSV.${pair#*:}"
	done
	[ -e ./-a\ b.CSV.gz ]
}

@test "a cut archive or a missing program is an error, and -o writes nothing" {
	mixed_text 9000 | gzip | head -c 9000 >cut.gz
	fails 1 'cut.gz: gzip failed with status 1' '' cut.gz -o out
	[ ! -e out ]
	PATH=$PWD/../bin run -1 wptok cut.gz
	has "$output" 'cannot run gzip'
}

@test "no child outlives a signal or a closed pipe" {
	touch a.gz
	# shellcheck disable=SC2016
	stand_in gzip 'echo $$ >pid; trap "" PIPE TERM; while :; do echo hello 2>/dev/null; done'
	wptok a.gz | head -n 1
	run ! kill -0 "$(<pid)"
	rm pid
	wptok a.gz -o out 3>&- &
	until [ -s pid ]; do sleep 0.01; done
	kill $!
	ended_by TERM $!
	run ! kill -0 "$(<pid)"
	same "$(ls -A)" $'a.gz\npid'
}

@test "Parquet comes through duckdb, which gets the file as a descriptor" {
	stand_in duckdb cat
	echo '{"t":"hello NaN","x":NaN,"y":[-Infinity]}' >a.parquet
	gives '' '{"x":null,"input_ids":[2,5,1,3]}' a.parquet --text t --keep x -F ids --json
	fails 2 'Parquet needs --text' '' a.parquet
	fails 2 'read as jsonl' '' a.parquet --text t -i csv
}

@test "-H keeps the file's name as given" {
	echo hello >a.txt
	gives 'world\n' './a.txt|2 5 3/-|2 6 3' -H ./a.txt - -F ids
	gives '' 'file|text/a.txt|hello' words -H a.txt -F text
	gives '' '{"file":"a.txt","record":0,"chunk":0,"start":0,"end":5,"length":3,"text":"hello"}' chunk -H -n 9 a.txt
	fails 2 'has no place in -f bin' '' -H -f bin
}

@test "--prefix is tokenized with the first text" {
	gives 's\n' '2 27 28 3|0:0 0:4 4:5 0:0' --prefix kite -F ids,offsets
	gives 'a,b\nred,one\n' '[CLS] [UNK] red [UNK] one [SEP]' -i csv --text b --prefix '{{{a}}} ' -F tokens
	fails 1 '"a", which --prefix needs, is null' '{"a":null,"b":""}\n' -i jsonl --text b --prefix '{a}'
	fails 2 'write {{ or }}' '' --prefix 'a}'
	fails 2 'lines input has none' '' --prefix '{a}'
	fails 2 'use wptok chunk --prefix' '' --prefix a -n 9 --overlap 1
}

@test "a chunk's text and length include the prefix, and its place does not" {
	feed 'one two three four five\n' chunk -n 6 --prefix 'red, '
	same "$(jq -c '[.start, .end, .length, .text]' ../stdout | paste -s -d ' ' -)" \
		'[0,7,6,"red, one two"] [8,18,6,"red, three four"] [19,23,5,"red, five"]'
	fails 1 'leave no room' 'one\n' chunk -n 4 --prefix 'red, '
}

@test "--rejects lists bad records, which keep their numbers" {
	gives '{"t":null}\n{"t":"red","l":"x"}\n\xff\n{"t":"one","l":1}\n' '2 14 3|3|1' -i jsonl --text t --label l -F ids -q --rejects bad
	has "$err" '3 bad records left out; see bad'
	same "$(jq -c '[.file, .line, .record, .text]' bad | tail -n 1)" '["-",3,2,"�"]'
	has "$(jq -r .reason bad)" 'the label "x" is not a whole number'
	gives 'red\n' '2 24 3|0' -F ids --rejects bad
	same "$(<bad)$err" ''
}

@test "the rejects are the same on any threads, and appear with -o or not at all" {
	mixed_text 3000 | sed '0~7s/$/\xff/' >in.txt
	wptok -j 1 in.txt --rejects bad1 -f arrow -o out1
	WPTOK_BATCH_BYTES=300 wptok -j 4 in.txt --rejects bad2 -f arrow -o out2
	cmp bad1 bad2
	cmp out1 out2
	same "$(($(wc -l <bad1)))" 428
	fails 1 'never closed' 't\n\xff\n"one\ntwo\n' -i csv --text t --rejects bad -o out
	fails 2 "names the output's own file" '' --rejects ./out -o out
	same "$(ls -A)" $'bad1\nbad2\nin.txt\nout1\nout2'
}

@test "a number stands for the label at that place, unless a name is a number" {
	gives '{"w":["kites","red"],"t":[1,0]}\n' '-100 1 2 0 -100' -i jsonl --text w --label t --align bio "${TAGS[@]}"
	gives 'red\t1\n' 0 -i tsv --text 1 --label 2 --labels 1,x -F labels
	fails 1 'the label "0" is not in' 'red\t0\n' -i tsv --text 1 --label 2 --labels 1,x
}

@test "--spans labels the tokens that each span touches" {
	spans=(-i jsonl --text t --spans s "${TAGS[@]}")
	gives '{"t":"red kites one","s":[{"start":10,"end":13,"label":"Y"},[0,9,"X"]]}\n{"t":"red"}\n' \
		'-100 1 2 2 3 -100/-100 0 -100' "${spans[@]}"
	gives '{"t":"red kites","s":[[0,9,"X"]]}\n' '-100 1 2 -100 -100' "${spans[@]}" --align first
	gives '{"t":"😀 red","s":[[3,6,"X"]]}\n' '-100 0 1 -100' "${spans[@]}" --position-unit utf16
	gives '{"t":"red  one two","s":[[1,3,"X"],[4,5,"X"],[5,12,"X"]]}\n' '-100 1 1 -100' "${spans[@]}" -n 4
	has "$err" '1 span splitting a token, 1 span touching no token, 1 span cut'
	gives "t,s\nred,\"[(0, 3, 'X')]\"\nred,\n" '-100 1 -100/-100 0 -100' -i csv --text t --spans s "${TAGS[@]}"
}

@test "spans that overlap, pass the end or lack a label are errors" {
	while IFS='|' read -r spans message; do
		fails 1 "$message" "{\"t\":\"é kites\",\"s\":$spans}\n" -i jsonl --text t --spans s --position-unit byte "${TAGS[@]}"
	done <<-'EOF'
		[[0,4,"X"],[3,5,"X"]]|overlaps one that ends at 4
		[[0,9,"X"]]|past the text's end at 8
		[[1,4,"X"]]|inside a character
		[[3,8,"Y"]]|lacks the I- form
		[[3,"X"]]|is not [start, end, label]
		7|not a JSON array
	EOF
}

@test "--multi-label takes a list of names, or a column for each" {
	gives "t,l\nx,\"c, a\"\nx,\nx,['b' 'c']\nx,[1]\n" '1.0 0.0 1.0/0.0 0.0 0.0/0.0 1.0 1.0/0.0 1.0 0.0' \
		-i csv --text t --label l --labels a,b,c --multi-label -F labels
	gives 't,a,b\nx,TRUE,0.0\n' '{"labels":[1.0,0.0]}' -i csv --text t --label a,b --multi-label -F labels --json
	feed 't,a,b\nx,1,0\n' -i csv --text t --label a,b --multi-label -F labels -n 5 -f npy -o out.npy
	grep -aq "'<f4'.*(1, *2,\{0,1\} *)" out.npy
	fails 1 'neither 0 nor 1' 't,a,b\nx,2,0\n' -i csv --text t --label a,b --multi-label
	fails 2 'the names in --labels' '' -i csv --text t --label a --multi-label
}

@test "an Arrow stream has a schema, its values and an end, and keeps the rows before an error" {
	feed 'hello\n' -f arrow -F ids --dtype uint16
	same "$(od -An -tx1 -N 4 ../stdout | xargs)" 'ff ff ff ff'
	same "$(tail -c 24 ../stdout | od -An -tu2 | xargs)" '0 0 3 0 2 5 3 0 65535 65535 0 0'
	# The marker of a message that never comes makes readers fail.
	head -c -4 ../stdout >whole
	fails 1 'invalid UTF-8' 'hello\n\xff\nworld\n' -f arrow -F ids --dtype uint16
	cmp whole ../stdout
	fails 2 'takes only json or arrow' '' chunk -n 9 -f npy
}

@test "an Arrow stream that a signal ends stops inside a message" {
	mkfifo in
	wptok -f arrow in >out 3>&- &
	exec 5>in
	until [ -s out ]; do sleep 0.01; done
	kill -KILL $!
	same "$(tail -c 4 out | od -An -tx1 | xargs)" 'ff ff ff ff'
}

@test "the npy file of a failed run has no header" {
	fails 1 'invalid UTF-8' 'one\n\xff\n' -n 4 -f npy -o /dev/fd/5 5>out.npy
	same "$(head -c 64 out.npy | tr -d '\0')" ''
}

@test "Arrow holds what JSON does, nulls and all" {
	mixed_text 3000 | jq -Rc '{t: ., k: .[:3], y: length}' >in.jsonl
	for job in '--label y -F ids,mask,tokens,words,sequences,special,pieces,length,offsets' '-n 6 --overlap 1' 'chunk -n 9'; do
		read -ra job <<<"$job"
		cmp <(wptok "${job[@]}" in.jsonl --text t --keep k -f arrow | from_arrow | jq -c .) \
			<(wptok "${job[@]}" in.jsonl --text t --keep k --json | jq -c .)
	done
}

@test "of two spans that share a token, the later in the list labels it" {
	job=(-i jsonl --text t --spans s --labels 'O,B-X,I-X,B-Y,I-Y' -F labels)
	gives '{"t":"hello","s":[[0,2,"X"],[2,5,"Y"]]}\n{"t":"hello","s":[[2,5,"Y"],[0,2,"X"]]}\n' '-100 3 -100/-100 1 -100' "${job[@]}"
}

@test "the decompressors of later shards start early, and the order stays" {
	for n in one two three; do echo $n >$n.gz; done
	# The first one finishes only after the last one has.
	# shellcheck disable=SC2016
	stand_in gzip 'read -r word; [ $word != one ] || until [ -e three.done ]; do sleep 0.01; done
	    echo $word; exec >&-; touch $word.done'
	same "$(timeout 20 wptok -j2 -Fids one.gz two.gz three.gz)" $'2 14 3\n2 15 3\n2 16 3'
	counters -j1 one.gz two.gz three.gz
	same "${early_shards?}" 0
}

@test "many shards give the rows of their text, and an error comes in its turn" {
	for n in $(seq 10 40); do mixed_text $((n * n * 3)) | gzip -1 >"$n.gz"; done
	gzip -dc ./*.gz | wptok -Fids,record >expected
	for threads in 2 32; do
		wptok -j$threads -Fids,record ./*.gz | cmp - expected
	done
	echo damaged >13.gz
	rm 14.gz
	feed '' -j4 -Fids,record {10..20}.gz
	has "$code $err" '1 wptok: 13.gz: gzip failed'
	head -n $(((100 + 121 + 144) * 3)) expected | cmp - ../stdout
}

@test "a signal ends the decompressors that started early" {
	touch a.gz b.gz c.gz
	# shellcheck disable=SC2016
	stand_in gzip 'echo $$ >>pids; trap "" PIPE TERM; while :; do sleep 0.1; done'
	touch pids
	wptok -j3 a.gz b.gz c.gz 3>&- &
	until (($(wc -l <pids) == 3)); do sleep 0.01; done
	kill $!
	ended_by TERM $!
	while read -r pid; do run ! kill -0 "$pid"; done <pids
}
