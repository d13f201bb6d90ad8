#!/usr/bin/env bats
# Input that could lose or invent records: each is read rightly, or stops the run.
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

@test "a CoNLL word loses no part" {
	for lines in 'a O\nNew York B-LOC' 'New York B-LOC\na O' 'a O\n O' 'a\tO\nNew York B-LOC' 'a\tO\n# remark'; do
		fails 1 'stdin:2: the line has other columns' "$lines\n" -i conll
	done
	gives 'a\tO\nNew York\t\nb\nc\td\te\n' '["a","New York","b","c"]|0' -i conll --keep 1 -F record
	wide=$(printf ' _%.0s' {1..11})
	rows "one$wide\n\ntwo$wide x\nsix$wide x\n" 'one/two six' -i conll
}

@test "CoNLL-U's ranges and numbers are not read as words" {
	fails 1 'stdin:2: this is a range or an empty node' '1\ta\n2-3\tb\n' -i conll --text 2
	fails 1 'seems to number the words' "1\tone$(printf '\\t_%.0s' {1..8})\n" -i conll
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

@test "clean files and stray quotes pass in silence" {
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
