#!/usr/bin/env bats
# Parquet input.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# parquet QUERY: write its rows to in.parquet.
parquet() {
	command -v duckdb || skip 'no duckdb'
	duckdb -c "COPY ($1) TO 'in.parquet'"
}

@test "Parquet comes through duckdb, which gets the file as a descriptor" {
	stand_in duckdb cat
	echo '{"t":"hello NaN","x":NaN,"y":[-Infinity]}' >a.parquet
	gives '' '{"x":null,"input_ids":[2,5,1,3]}' a.parquet --text t --keep x -F ids --json
	fails 2 'Parquet needs --text' '' a.parquet
	fails 2 'read as jsonl' '' a.parquet --text t -i csv
}

@test "a binary Parquet column is text if it is wanted, and is left out if not" {
	parquet "SELECT encode('café') AS t, [encode('café')] AS l, '\\xFF'::BLOB AS raw, 'one' AS \"it's\",
	    {'bytes': '\\xFF'::BLOB, 'path': 'two'} AS image, {'name': encode('café')} AS s"
	for column in t l s.name; do
		gives '' '2 32 3' in.parquet --text $column -F ids
	done
	gives '' 'two|2 14 3' in.parquet --text "it's" --keep image.path -F ids
	fails 1 'duckdb failed' '' in.parquet --text raw
	fails 1 'the column l is binary' '' in.parquet --text t --keep '*'
	parquet "SELECT 7 AS id, 'one' AS t"
	gives '' '{"id":7,"t":"one","length":3}' in.parquet --text t --keep '*' -F length --json
}

@test "Parquet columns that differ only in case are refused, if one is wanted" {
	parquet "SELECT 'one' AS \"Text\", 'two' AS qqqq, 'red' AS other, {'other': 1} AS s"
	python3 -c 'import pathlib; p = pathlib.Path("in.parquet"); p.write_bytes(p.read_bytes().replace(b"qqqq", b"text"))'
	fails 1 'the columns Text and text differ in case at most' '' in.parquet --text text
	gives '' '2 24 3' in.parquet --text other -F ids
	fails 1 'differ in case at most' '' in.parquet --text other --keep '*'
}

@test "a Parquet time is in UTC and the Gregorian calendar" {
	parquet "SELECT 'one' AS t, TIMESTAMPTZ '2024-01-01 12:00:00+00' AS seen"
	TZ=Asia/Tokyo LANG=th_TH.UTF-8 gives '' '2024-01-01 12:00:00+00|0' in.parquet --text t --keep seen -F record
}

@test "Parquet must be a regular file" {
	mkfifo in.parquet
	echo >in.parquet 3>&- &
	fails 1 'must be a regular file' '' in.parquet --text t
}
