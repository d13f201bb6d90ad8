#!/usr/bin/env bats
# --spans.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

SPANS=(-i jsonl --text t --spans s --labels 'O,B-X,I-X' -F labels)

TAGS=(--labels 'O,B-X,I-X,B-Y' -F labels)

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

@test "of two spans that share a token, the later in the list labels it" {
	job=(-i jsonl --text t --spans s --labels 'O,B-X,I-X,B-Y,I-Y' -F labels)
	gives '{"t":"hello","s":[[0,2,"X"],[2,5,"Y"]]}\n{"t":"hello","s":[[2,5,"Y"],[0,2,"X"]]}\n' '-100 3 -100/-100 1 -100' "${job[@]}"
}

@test "some record must have the column for spans, or for an answer" {
	fails 1 'no record has the column "s" that --spans names' '{"t":"one"}\n{"t":"two"}\n' "${SPANS[@]}" -o out
	fails 1 'no record has the column "x.0" that --answer names' '{"t":"a","s":0}\n' -i jsonl --text t --answer s,x.0
	[ ! -e out ]
	quietly '{"t":"one"}\n' '-100 0 -100' "${SPANS[@]}" --as-is
	WPTOK_BATCH_BYTES=1 quietly '{"t":"one"}\n{"t":"two","s":null}\n' '-100 0 -100/-100 0 -100' "${SPANS[@]}" -j3
}

@test "a span's own text shows the unit of its position" {
	for unit in char:3 byte:9 utf16:5 ; do
		record=$(printf '{"t":"😀😀 one two three","s":[{"start":%d,"end":%d,"label":"X","text":"one"}]}' "${unit#*:}" $((${unit#*:} + 3)))
		quietly "$record" '-100 0 1 0 0 -100' "${SPANS[@]}" --position-unit "${unit%:*}"
		feed "$record" "${SPANS[@]}" --position-unit "$([ "$unit" = char:3 ] && echo utf16 || echo char)"
		has "$code $err" "1 wptok: stdin:1: a span's own text is not at its position; use --position-unit ${unit%:*}"
	done
	fails 1 'no --position-unit fits' '{"t":"one two","s":[{"start":0,"end":3,"label":"X","text":"two"}]}' "${SPANS[@]}"
	fails 1 'no --position-unit fits' '{"t":"a\\nb","s":[{"start":0,"end":3,"label":"X","text":"a\\\\nc"}]}' "${SPANS[@]}"
	quietly '{"t":"a\\nb ","s":[{"start":0,"end":4,"label":"X","text":"a\\\\nb"}]}' '-100 1 2 -100' "${SPANS[@]}"
}

@test "Label Studio's spans are read, and its relations and choices passed over" {
	quietly '{"t":"one two","s":[{"type":"labels","value":{"start":4,"end":7,"text":"two","labels":["X"]}},'\
'{"type":"choices","value":{"choices":["a"]}},{"type":"relation","from_id":"a"}]}' '-100 0 1 -100' "${SPANS[@]}"
	fails 1 'is not [start, end, label]' '{"t":"a","s":[{"type":"rectanglelabels","value":{"x":1}}]}' "${SPANS[@]}"
}
