#!/usr/bin/env bats
# wptok count.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

@test "count prints each file's tokens and a total, and for standard input the number alone" {
	printf 'one two\nkites\n' >a
	touch empty $'odd\tname'
	gives 'one kites' '3' count
	gives '' '4|a' count a
	gives 'six' '4|a/0|empty/1|-/0|odd\tname/5|total' count a empty - $'odd\tname'
	gives 'six' '{"file":"a","tokens":4}/{"file":"-","tokens":1}' count --json a -
}

@test "a file is one text, unless records are named, which are summed" {
	answers roberta >m.json
	mixed_text 9000 >text
	length() { wptok -v m.json --no-special -F length "$@" | awk '{ sum += $1 } END { print sum }'; }
	for threads in 1 3; do
		same "$(wptok count -j$threads -v m.json <text)" "$(length -i files text)"
		same "$(wptok count -j$threads -v m.json -i lines <text)" "$(length text)"
	done
	printf 'a,b\none,two six\nten,\n' >in.csv
	gzip -k in.csv
	gives '' '4|in.csv/4|in.csv.gz/8|total' count --text a,b in.csv in.csv.gz
	gives '' '4|in.csv' count --text a --prefix 'red ' in.csv
}

@test "a file that cannot be read or is not text is reported, and the rest are counted" {
	mixed_text 9000 >good
	{ cat good && printf '\xff' && cat good; } >latin
	{ cat good && printf '\0'; } >nul
	{ printf 'PK\3\4\0\0\0\0' && cat good; } >book.xlsx
	echo one >cut.gz
	touch table.parquet
	mkdir folder
	count=$(wptok count <good)
	for WPTOK_BATCH_BYTES in 4099 131072; do
		export WPTOK_BATCH_BYTES
		feed '' count -q -j3 latin good missing folder nul book.xlsx cut.gz table.parquet good
		same "$code $out" "1 $count|good"$'\n'"$count|good"$'\n'"$((2 * count))|total"
		same "$(cut -d: -f2 <<<"$err" | xargs)" 'latin missing folder nul book.xlsx cut.gz table.parquet 7 files not counted'
	done
	feed '' count -i lines -j3 latin good -o out
	has "$code $err" '1 wptok: latin:9001: '
	has "$err" 'so -o makes no file'
	[ ! -e out ]
}

@test "with --rejects, count leaves out just the bad records" {
	gives 'one\n\xff\ntwo six\n' '3' count -i lines --rejects bad
	same "$(jq .line bad)" 2
	printf 'one\n\xff\n' >in
	feed '' count -i lines --rejects also in missing
	has "$code $out $(jq .line also) $err" $'1 1|in\n1|total 2 '
	has "$err" '1 bad record left out'
	gives 'one' '1|-/1|total' count --rejects bad in -
}

@test "a file named count does not shadow the command" {
	echo one >count
	gives 'one two' 2 count
	gives '' '2 14 3' ./count -F ids
}
