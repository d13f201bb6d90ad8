#!/usr/bin/env bats
# Input that could lose or invent records: each is read rightly, or gets a note or an error.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# rows INPUT EXPECTED ARG...: these are the rows' tokens, for any read size.
rows() {
	for bytes in 1 4096; do
		WPTOK_BATCH_BYTES=$bytes gives "$1" "$2" --no-special -F tokens "${@:3}"
	done
}

@test "CR, CRLF and LF end a row alike, in any mix" {
	for ends in '\r \r \n' '\r \n \r' '\r \r\n \r\n' '\r\r\n \r\r\n \r\r\n'; do
		read -r a b c <<<"$ends"
		rows "one\t1${a}two\t2${b}six\t3$c" one/two/six -i tsv --text 1
		rows "one,1${a}two,2${b}six,3$c" one/two/six -i csv --text 1
		rows "{\"t\":\"one\"}$b{\"t\":\"two\"}$a{\"t\":\"six\"}$c" one/two/six -i jsonl --text t
		rows "one O${b}two O$a${a}six O$c" 'one two/six' -i conll
	done
	WPTOK_BATCH_BYTES=1 fails 1 'stdin:4: the row has 1 cell' 'a,b\r\n"c\rd",e\rf\r\n' -i csv --text 2
}

@test "where rows end in LF, a lone CR and a NUL are text" {
	rows 'one\t1\ntwo\rsix\t2\n' 'one/two six' -i tsv --text 1
	rows 'one\ntwo\rsix\nten \0\n' 'one/two six/ten'
	same "$err" ''
}

@test "rows that end in CR reach a coprocess at once" {
	for format in tsv csv; do
		mkfifo "to.$format" "from.$format"
		wptok -i $format --text 1 -F ids <"to.$format" >"from.$format" 3>&- &
		exec 5>"to.$format" 6<"from.$format"
		for word in one:14 two:15; do
			printf '%s\r' "${word%:*}" >&5
			read -r -t 20 row <&6
			same "$row" "2 ${word#*:} 3"
		done
		exec 5>&- 6<&-
		wait $!
	done
}

@test "a BOM left by cat is skipped in tables" {
	bom='\xef\xbb\xbf'
	rows "$bom\"one,\",1\n$bom\"two,\",2\n" 'one ,/two ,' -i csv --text 1
	gives "${bom}7\tone\n${bom}8\ttwo\n" '7|3/8|3' -i tsv --text 2 --keep 1 -F length
	rows "$bom# a\n1\thello\n\n$bom# b\n1\tworld\n\n" hello/world -i conllu
}

@test "a bad byte sequence never takes the line end after it" {
	rows 'a\xa2\xe8\nb\na\n' a/b/a --encoding cp949 --invalid replace
	rows 'a\nb\x81\x30\n\n' 'a/[UNK]/' --encoding gb18030 --invalid replace
	is_musl || gives '+a\nb\n' 0/1 --encoding utf-7 --invalid replace -F record
	is_musl || gives '\x0ea\nb\n' 0/1 --encoding iso-2022-kr --invalid replace -F record
	gives 'a\n\x8f\nb' 0/1/2 --encoding euc-jp --invalid replace -F record
	fails 1 'stdin:1: invalid cp949' 'a\xa2\xe8\nb\n' --encoding cp949
}

@test "--header skips one row, even if its last cell is empty" {
	rows 'text,\none,1\ntwo,2\n' one/two -i csv --text 1 --header
	has "$err" 'if the header is a title'
	rows 'kind,msg,,\nx,one,,\ny,two,six,\n' one/two -i csv --text msg
	has "$err" 'a column that the header does not name (1 row, at line 3)'
}

@test "CoNLL comments are not words" {
	rows '# sent_id = 1\n# text = x\n1\tone\tO\n2\ttwo\tO\n' 'one two' -i conll --text 2
	rows '#\thttp://x\t[2009]\n1\tone\tO\tO\n\n#\tx\t[2010]\n1\ttwo\tO\tO\n' one/two -i conll --text 2
	rows '## columns : a b\n\n## id-1\t<a:X>\none\tO\n \tO\n' one -i conll
	rows '# id 7 domain=en\none O\n# a = b\ntwo O\n\n# newdoc\n' 'one two' -i conll
	rows '#begin document (a)\nd 0 one\n\n#end document\n' one -i conll --text 3
	same "$err" ''
}

@test "the word # is a word, and so is 1.5" {
	for format in conll conllu; do
		gives '#\tO\none\tO\n#\tO\n1.5\tO\n\n#tag\tO\n' '["#","one","#","1.5"]|0/["#tag"]|1' \
			-i $format --text 1 --keep 1 -F record
		same "$err" ''
	done
	gives 'one\tO \n' '["O"]|0' -i conll --keep 2 -F record
	gives '# O\none O\n' '["#","one"]|0' -i conll --keep 1 -F record
}

@test "what is probably misread gets one note, with a count, a line and a remedy" {
	while IFS='|' read -r line input note; do
		read -ra args <<<"$line"
		WPTOK_BATCH_BYTES=5 feed "$input" -j3 "${args[@]}"
		same "$code $(($(wc -l <../stderr)))" '0 1'
		has "$err" "$note"
	done <<-'EOF'
		-i conll --text 2|1\ta\tO\n; Rain fell down\n|other columns than the first (1 line, at line 2)
		-i conll --text 2|1\ta\n2-3\tb\n|-i conllu skips them
		-i csv --text text|text,id\na,1\nID,Text\n2,b\n|the header comes again, and is read as a record (1 row, at line 3)
		-i csv --text 1|a,1\nb, c,0\nd\n|more or fewer cells than the first (2 rows, the first at line 2)
		-i csv --text w --pretokenized|w\n"['a', 'b']"\n|a text is a printed list
		-i jsonl --text w|{"w":"['a' 'b']"}|a text is a printed list
		-i jsonl --text t --answer s,x|{"t":"a"}\n{"t":"b"}|no record has the column for an answer's text (2 records
	EOF
}

@test "clean files and stray quotes get no note" {
	gives 'text\tn\n"One, two."\t1\n"Six," he said, "ten"\t2\n"one\t3\n""\t4\n' 0/1/2/3 -i tsv --text text -F record
	same "$err" ''
	gives 'id,text,\n1,text,\n2,[a],,\n' 0/1 -i csv --text id -F record
	same "$err" ''
}

@test "an absent answer is no answer" {
	gives '{"t":"a b","s":0,"x":"a"}\n{"t":"a b"}\n' '1|1/0|0' -i jsonl --text t --answer s,x -F start
	same "$err" ''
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

@test "a JSON document, indented or not, points to the recipe" {
	fails 1 'stdin:1: this is an indented JSON document' '{\r\n "data": [\n  {"p": []}\n ]\n}\n' -i jsonl --text q
	has "$err" wptok-recipes
	fails 1 'wptok-recipes' '{"data": [{"p": []}]}' -i jsonl --text q
}

@test "thousands of columns can be kept, in any case" {
	columns=$(seq -s, -f c%g 4000)
	yes "$columns" | head -n 25 >wide.csv
	sed 's/c[0-9]*/"\U&":"a"/g; s/.*/{&}/' wide.csv >wide.jsonl
	# The limit is on CPU time, and a hundred times what this takes.
	ulimit -t 20
	same "$(wptok -q wide.csv --text c1 --keep "$columns" -F record | tail -n 1)" "${columns//,/$'\t'}"$'\t23'
	same "$(($(wptok wide.jsonl --text c1 --keep "$columns" -F record | wc -w)))" $((25 * 4001))
}
