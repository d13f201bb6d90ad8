#!/usr/bin/env bats
# Numbers come out as they went in, to the last bit and at their limits.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# doubles: the edges, and seeded bit patterns, as Python prints them.
doubles() {
	python3 -c 'import hashlib, math, struct
drawn = [struct.unpack_from("<d", hashlib.sha256(bytes([n])).digest())[0] for n in range(200)]
edges = [0.0, -0.0, 1.0, 0.1, 0.1 + 0.2, 1 / 3, 1e15, 1e16, 2.0**53 + 2, 1e23, 5e-324, 2.2250738585072014e-308, 1.7976931348623157e308]
print(*filter(math.isfinite, edges + drawn), sep="\n")'
}

# singles: the same for float32, each as the double that equals it.
singles() {
	python3 -c 'import hashlib, math, struct
drawn = [hashlib.sha256(bytes([n])).digest()[:4] for n in range(200)]
edges = [struct.pack("<I", bits) for bits in (0, 1, 0x80000000, 0x800000, 0x3DCCCCCD, 0x4B7FFFFF, 0x7F7FFFFF, 0xFF7FFFFF)]
print(*filter(math.isfinite, (struct.unpack("<f", bits)[0] for bits in edges + drawn)), sep="\n")'
}

# column KEY: its value in each line of JSON, as Python prints it.  jq would round.
column() {
	python3 -c 'import json, sys
for line in sys.stdin: print(repr(json.loads(line)[sys.argv[1]]))' "$1"
}

# unpack FORM: the numbers in binary input, by a letter of Python's struct.
unpack() {
	python3 -c 'import struct, sys
for number, in struct.iter_unpack("<" + sys.argv[1], sys.stdin.buffer.read()): print(number)' "$1"
}

# labels_in_npy FORM ARG...: the labels of in.csv, which follow a header of under 256 bytes.
labels_in_npy() {
	wptok in.csv --text t --label n -F labels -f npy -n 3 -o out.npy "${@:2}"
	tail -c +$((11 + $(od -An -j8 -N1 -tu1 out.npy))) out.npy | unpack "$1"
}

# tables: the numbers in the file "numbers", as the column n of in.csv and in.jsonl.
tables() {
	sed '1s/^/n,t\n/; s/$/,red/' numbers >in.csv
	sed 's/.*/{"n":&,"t":"red"}/' numbers >in.jsonl
}

# survive KEY ARG...: JSON and Arrow, from either table, have the same numbers under that key.
survive() {
	tables
	for input in in.csv in.jsonl; do
		wptok $input --text t "${@:2}" --json | column "$1" | diff numbers -
		wptok $input --text t "${@:2}" -f arrow | from_arrow | column "$1" | diff numbers -
	done
}

whole_numbers() {
	printf '%s\n' 0 -1 2147483647 2147483648 -2147483649 4294967296 9007199254740993 -9007199254740993 \
		999999999999999999 1000000000000000000 9223372036854775807 -9223372036854775807 -9223372036854775808
}

@test "a float column keeps every bit" {
	doubles >numbers
	survive n --keep n --types n=float -F length
	gives 'n,t\n0.1,a\n0.7999999999999999,a\n7,a\n' '{"n":0.1,"length":3}/{"n":0.7999999999999999,"length":3}/{"n":7.0,"length":3}' \
		-i csv --text t --keep n --types n=float -F length --json
	fails 1 'not of the type float' 'n,t\n1.8e308,a\n' -i csv --text t --keep n --types n=float --json
}

@test "an int column keeps all 64 bits, and refuses more" {
	whole_numbers >numbers
	survive n --keep n --types n=int -F length
	for number in 9223372036854775808 -9223372036854775809 18446744073709551617 1.000000000000001e15; do
		fails 1 'not of the type int' "n,t\n$number,a\n" -i csv --text t --keep n --types n=int --json
	done
	gives 'n,t\n9007199254740993.0,a\n-9.99999999999999e14,a\n' '{"n":9007199254740993,"length":3}/{"n":-999999999999999,"length":3}' \
		-i csv --text t --keep n --types n=int -F length --json
}

@test "a JSON number that is kept without a type keeps its digits" {
	number=123456789012345678901234567890.10e-1
	gives "{\"n\":$number,\"t\":\"a\"}\n" "{\"n\":$number,\"length\":3}" -i jsonl --text t --keep n -F length --json
}

@test "a whole label keeps all 64 bits, or the type is refused" {
	whole_numbers >numbers
	survive labels --label n -F labels
	labels_in_npy q --dtype int64 | diff numbers -
	printf '%s\n' 2147483647 -2147483648 >numbers && tables
	labels_in_npy i | diff numbers -
	for number in 2147483648 -2147483649; do
		fails 1 "$number" "n,t\n$number,a\n" -i csv --text t --label n -F labels -f npy -n 3 -o out.npy
	done
}

@test "a float label keeps every bit of a float32" {
	singles >numbers
	survive labels --label n --float-labels -F labels
	wptok in.csv --text t --label n --float-labels -F labels | diff numbers -
	labels_in_npy f --float-labels | diff numbers -
	fails 1 'not a number that float32 holds' 'n,t\n3.5e38,a\n' -i csv --text t --label n --float-labels
}

@test "and so does one that JSON must spell anew" {
	gives 'a,+16777215\na,.1\n' 16777215/0.1 -i csv --text 1 --label 2 --float-labels -F labels
}

@test "a float label is rounded to a double first, as NumPy rounds it" {
	printf 'n,t\n1.00000005960464477539062500000001,a\n' >in.csv
	same "$(labels_in_npy f --float-labels)" 1.0
}

@test "ids at the limits survive every format, decoding and export" {
	ids=(32767 32768 65535 65536 999999 1000000 8388608 16777214 16777215)
	jq -n '{model: {type: "WordLevel", unk_token: "w0", vocab: ($ARGS.positional | map({("w" + .): tonumber}) | add)},
		pre_tokenizer: {type: "WhitespaceSplit"}}' --args 0 "${ids[@]}" >m.json
	echo "${ids[@]/#/w}" >text
	printf '%s\n' "${ids[@]}" >numbers
	wptok vocab -v m.json --export -o exported.json
	for kernel in '' plain; do
		same "$(WPTOK_SIMD=$kernel wptok -v m.json -F ids text)" "${ids[*]}"
	done
	same "$(wptok -v exported.json -F ids text | wptok decode -v exported.json)" "$(<text)"
	wptok -v m.json -F ids --json text | jq '.input_ids[]' | diff numbers -
	for dtype in int32:i int64:q; do
		wptok -v m.json -f bin --dtype "${dtype%:*}" text | unpack "${dtype#*:}" | diff numbers -
		wptok -v m.json -F ids -f arrow --dtype "${dtype%:*}" text | from_arrow | jq '.input_ids[]' | diff numbers -
	done
	same "$(echo w32768 w65535 | wptok -v m.json -f bin --dtype uint16 | unpack H | xargs)" '32768 65535'
	same "$(echo w65535 | wptok -v m.json -F ids -f arrow --dtype uint16 | from_arrow)" '{"input_ids": [65535]}'
	for format in bin arrow; do
		fails 1 65536 'w65535 w65536\n' -v m.json -f $format --dtype uint16
	done
	fails 1 'outside the vocabulary' '4294967296\n' decode -v m.json
	for last in 16777214 16777215; do
		sed "s/: $last/: 16777216/" m.json >over.json
		fails 1 16777215 '' -v over.json
	done
}
