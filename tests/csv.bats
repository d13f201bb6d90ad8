#!/usr/bin/env bats
# CSV and TSV, as people save them.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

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

@test "text may not spill into an unnamed column after a named one" {
	fails 1 'stdin:3: the column after msg has text but no name' 'kind,msg,,\nx,one,,\ny,two,six,\n' -i csv --text msg
	fails 1 'the column after b has' 'a,b,,c\none,two,six,1\n' -i csv --text a --target b
	rows 'text,\none,1\ntwo,2\n' one/two -i csv --text 1 --header
	rows ',msg,kind,\n0,one,x,remark\n' one -i csv --text msg
	gives 'msg,\none,1\n' '1|0' -i csv --text msg --keep 2 -F record
}

@test "a row may be shorter than the first, but not wider" {
	fails 1 "stdin:2: the row has more filled cells than the first row's 2" '1,one\n2,two, six\n' -i csv --text 2
	fails 1 'more filled cells' 'one\ntwo\tsix\n' -i tsv --text 1
	rows 'one,1\ntwo\nsix,2,, \n' one/two/six -i csv --text 1
	same "$err" ''
}

@test "a short last row without a line end means a file that was cut" {
	for bytes in 1 4096; do
		WPTOK_BATCH_BYTES=$bytes fails 1 'stdin:3: the last row has too few cells' 't,y\none,1\ntw' -i csv --text t
	done
	fails 1 'may be cut short' 'one\t1\ntw' -i tsv --text 1
	rows 't,y\none,1\ntwo\r' one/two -i csv --text t
	rows 't,y,\none,1,\ntwo,' one/two -i csv --text t
}

@test "a row of data is not taken for the header" {
	for table in 'id,body\n1,a\n2,text\n3,b' ',body\n0,text' 'body,y\ntext,' 'word\ncat\ntext\ndog' 'id,body\n\n1,text'; do
		fails 1 'stdin:1: there is no column "text"' "$table\n" -i csv --text text
		has "$err" 'the rows above it look like data'
	done
	for titles in 'Sales, May\n\nid,text\n1,' 'By,me\nid,y,text\n1,2,' '# a, b\n# c\nid,text\n1,' 'Title\ntext\n' 'A\nB\n\ntext\n'; do
		rows "${titles}one\n" one -i csv --text text
	done
}

@test "the rows below settle a separator that the first leaves in doubt, or the run stops" {
	rows '1,5;one\n2;two\n' one/two -i csv --text 2
	rows '1,a;b\r\n2,a;b\r\n\r\n3,two\r\n' 'a [UNK] b/a [UNK] b/two' -i csv --text 2 --max-record-bytes 6
	rows 'one, two;1\n' 'one , two' -i csv --text 1
	rows 'x,y;z\n1;one\n' one -i csv --text 2 --header
	same "$err" ''
	for bytes in 1 4096; do
		WPTOK_BATCH_BYTES=$bytes fails 1 'stdin:1: the separator could be a comma or a semicolon' '1,5;a\n2,5;b\n' -i csv --text 2
	done
	rows '1,5;one\n2,5;two\n' one/two -i csv --text 2 -d ';'
	fails 1 'stdin:2: the row has fewer cells' 'one, two\nsix\n' -i csv --text 1
}

@test "a header that cat repeats is skipped, and one that differs ends the run" {
	for again in id,text '\xef\xbb\xbf"ID", Text,'; do
		WPTOK_BATCH_BYTES=3 gives "id,text\n1,one\n$again\r\n2,two\n" '0|14/1|15' -i csv --text text --no-special -F record,ids
		same "$err" 'wptok: stdin: skipped 1 repeated header'
	done
	rows '\ttext\n0\tone\n\ttext\n0\ttwo\n' one/two -i tsv --text text
	gives 'text\ntext\n' 0 -i csv --text text -F record
	gives 'id,text\ntext,text\n' 0 -i csv --text text -F record
	for other in text,id,y id,text,z text,id; do
		fails 1 'stdin:3: this is a header with other columns' "id,text,y\n1,a,2\n$other\n" -i csv --text text --rejects bad
	done
}

@test "clean files and stray quotes pass in silence" {
	gives 'text\tn\n"One, two."\t1\n"Six," he said, "ten"\t2\n"one\t3\n""\t4\n' 0/1/2/3 -i tsv --text text -F record
	same "$err" ''
	gives 'id,text,\n1,text,\n2,[a],,\n' 0/1 -i csv --text id -F record
	same "$err" ''
}

@test "thousands of columns can be kept, in any case" {
	columns=$(seq -s, -f c%g 4000)
	yes "$columns" | head -n 25 | sed '1!y/c/d/' >wide.csv
	sed 'y/d/c/; s/c[0-9]*/"\U&":"a"/g; s/.*/{&}/' wide.csv >wide.jsonl
	values=${columns//c/d}
	# The limit is on CPU time, and a hundred times what this takes.
	ulimit -t 20
	same "$(wptok -q wide.csv --text c1 --keep "$columns" -F record | tail -n 1)" "${values//,/$'\t'}"$'\t23'
	same "$(($(wptok wide.jsonl --text c1 --keep "$columns" -F record | wc -w)))" $((25 * 4001))
}

@test "the rows above a header are skipped with it, where cat repeats them" {
	for above in 'sep=;' 'Sales report;'; do
		export="$above\r\nid;text\r\n1;one\r\n"
		gives "$export$export" '1|14/1|14' -i csv --text text --keep id --no-special -F ids
	done
}

@test "R's default way to write a table is named in the error" {
	fails 1 'qmethod = "double"' '"text"\t"y"\n"say \\"hi\\" ok"\t3\n' -i tsv --text text
	fails 1 'row.names = FALSE' '"text"\t"y"\n"1"\t"hello"\t3\n' -i tsv --text text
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

@test "a lone pair of quotes is a CSV record" {
	gives 'text\n""\n\na\n' '0|2/1|3' -i csv --text text -F record,length
}

@test "columns can be numbers, with or without a header" {
	gives 'a,b\n' '13 48' -i csv --text 1,2 --no-special -F ids
	gives 'Title;\nx;y\na;b\n' 48 -i csv --text 2 --header --no-special -F ids
	fails 1 'stdin:3: the row has fewer cells' 'a,b;c\na,b\na;c\n' -i csv --text 1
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

@test "quoted line breaks keep records and lines right on any thread count" {
	awk 'BEGIN { print "id,text"; for (i = 0; i < 3000; i++) printf "%d,\"one\n\"\"%d,\n\"\n", i, i; print "x" }' >t.csv
	for threads in 1 5; do
		WPTOK_BATCH_BYTES=333 fails 1 't.csv:9002: the row has 1 cell' '' -j$threads --text text --keep id -F record t.csv
		same "$out" "$(seq 0 2999 | sed 's/.*/&|&/')"
	done
}

@test "-d takes a tab by name" {
	reads csv 'id\ttext\n7\t"one, two"\n8\tsix\n' -d '\t'
}
