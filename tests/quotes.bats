#!/usr/bin/env bats
# Quotes in TSV and in pairs: CSV's quoting, or data.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# cells INPUT EXPECTED ARG...: for any read size, column 2 has these texts, as a JSON array.
cells() {
	for bytes in 1 7 4096; do
		WPTOK_BATCH_BYTES=$bytes feed "$1" -i tsv --text 2 --keep 2 --json -F length "${@:3}"
		same "$code $(jq -sc 'map(."2")' <<<"$out") $err" "0 $2 "
	done
}

# stops MESSAGE INPUT ARG...: for any read size.
stops() {
	for bytes in 1 4096; do
		WPTOK_BATCH_BYTES=$bytes fails 1 "$@"
	done
}

@test "a cell that needs its quotes shows that the file is quoted" {
	cells '1\ta\n2\t"b\nc"\n3\t"d"\n' '["a","b\nc","d"]'
	cells '1\ta\n2\t"say ""hi"""\n' '["a","say \"hi\""]'
	cells '1\ta\n2\t"b\tc"\n' '["a","b\tc"]'
	cells '1\t"a\r\nb"\tx\r\n2\t"c\r\n\r\nd"\tx\r\n' '["a\r\nb","c\r\n\r\nd"]'
	cells '\xef\xbb\xbf"1\r"\t"a\rb"\n2\tc\rd\n' '["a\rb","c\rd"]'
	cells '1\ta\r2\t"b\nc"\r3\td\r' '["a","b\nc","d"]'
	gives 'text\n""\n"a\nb"\n' 0/2 -i tsv --text text --no-special -F length
}

@test "so does a first row whose text is all quoted" {
	cells '"1"\t"a"\n"2"\t"b"\n' '["a","b"]'
	cells '-1.5e3\t"a"\tNA\t\n2\tb\tTRUE\n' '["a","b"]'
	gives 'Title\n\n"id"\t"text"\n1\t"one"\n' 14 -i tsv --text text --no-special -F ids
}

@test "any other first quote makes the file raw to its end" {
	later='3\t"b ""c"""\n' as_data='"\"b \"\"c\"\"\""'
	cells "1\tx\n2\t\"a\"\n$later" '["x","\"a\"",'"$as_data]"
	cells "x\t\"a\"\n$later" '["\"a\"",'"$as_data]"
	cells "1\t\"Yes,\" he said\n$later" '["\"Yes,\" he said",'"$as_data]"
	cells "1\t5\" nail\n$later" '["5\" nail",'"$as_data]"
	cells "1\t\"a\" \n$later" '["\"a\" ",'"$as_data]"
	cells '1\t"Stop\n2\tit is 5" long\n' '["\"Stop","it is 5\" long"]'
	cells '1\t"Stop\n2\tnow\n3\tor\n' '["\"Stop","now","or"]' --max-record-bytes 7
}

@test "quotes pair up within 1 MiB" {
	for pair in 1048574:1 1048575:524289; do
		{ printf 'text\n"' && yes a | head -c "${pair%:*}" && printf '"\n'; } >in.tsv
		for bytes in 4099 1048576; do
			WPTOK_BATCH_BYTES=$bytes wptok in.tsv --text text -F record >rows
			same "$(($(wc -l <rows) > 1))" $((${pair#*:} > 1))
		done
	done
}

@test "a row that reads well either way is an error, and --quotes settles it" {
	stops 'stdin:2: the quotes here may enclose one cell' '0\tx\n1\t"Stop\n2\tit is 5"\n' -i tsv --text 2 -F record --rejects bad
	same "$out" 0
	stops '--quotes csv|none' '1\t"Stop\n2\tit is 5"\n' -i tsv --text 2
	stops '--quotes csv|none' '0\tx\ty\n1\t"a\tb"\n' -i tsv --text 2
	cells '1\t"Stop\n2\t5"\n' '["\"Stop","5\""]' --quotes none
	cells '1\t"Stop\n2\t5"\n' '["Stop\n2\t5"]' --quotes csv
}

@test "a stray quote in a quoted file ends the run" {
	for row in '5" nail' '"Yes," he said' '"say \\"hi\\""' '"Stop\n3\tx'; do
		stops 'stdin:2: ' "\"1\"\t\"a\"\n2\t$row\n" -i tsv --text 2 --rejects bad
		has "$err" '--quotes csv|none'
	done
	cells '"1"\t"a"\n2\t5" nail\n' '["a","5\" nail"]' --quotes csv
}

@test "each file decides for itself" {
	printf '"a"\n' >quoted.tsv
	printf '"a" b\n' >raw.tsv
	gives '' 1/4/1 --text 1 --no-special -F length quoted.tsv raw.tsv quoted.tsv
}

@test "a kept cell stays on its row" {
	gives '"a\\b"\t"c\nd\\"\n' 'a\b|c\nd\\|0' -i tsv --text 1 --keep 1,2 -F record
}

@test "pairs are quoted as TSV is, and rows of ids never" {
	for WPTOK_BATCH_BYTES in 1 4096; do
		export WPTOK_BATCH_BYTES
		gives 'a\tb\n"one\ntwo\tsix"\tten\na\tb\n' '13 48/14 15 19 23/13 48' -p --no-special -F ids
		gives '"a" b\ta\n"a"""\tb\n' 5/6 -p --no-special -F length
	done
	gives '14\t"\t"\n15\t"\n' one/two decode
}

@test "--quotes none reads CSV's quotes as data, and lines have none" {
	gives '"a,b\n' 48 -i csv --text 2 --quotes none --no-special -F ids
	fails 2 '--quotes does not apply to lines' '' --quotes csv
}

@test "a later row's quotes do not change an earlier row's error" {
	for later in '"a ""b"""\t2' '"a" b\t2'; do
		for bytes in 1 4096; do
			WPTOK_BATCH_BYTES=$bytes fails 1 'stdin:2: the row has more filled cells than the header' "t\tn\na\t1\tx\n$later\n" -i tsv --text t
			same "${err##*; }" 'a cell that holds the separator needs quotes'
			WPTOK_BATCH_BYTES=$bytes fails 1 'stdin:2: the record is longer than 12 bytes; see' "t\tn\naaaaaaaaaaaaa\n$later\n" -i tsv --text t --max-record-bytes 12
		done
	done
}
