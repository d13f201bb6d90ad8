#!/usr/bin/env bats
# --keep '*'.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# keeps FORMAT INPUT EXPECTED ARG...: for any read size.
keeps() {
	for bytes in 1 4096; do
		WPTOK_BATCH_BYTES=$bytes gives "$2" "$3" -i "$1" --keep '*' -F length "${@:4}"
	done
}

@test "JSON keeps each record's own keys and values, as they were written" {
	keeps jsonl '{"b":1.50,"t":"r\\u0065d","m":{"x":[1, 2]}}\n{"t":"","\\u00e9\\"":null,"":[]}\n' \
		'{"b":1.50,"t":"r\u0065d","m":{"x":[1, 2]},"length":3}/{"t":"","é\"":null,"":[],"length":2}' --text t --json
	keeps jsonl '[{"t":"red",\n "m":[1,\n 2]}]' '{"t":"red","m":[1,2],"length":3}' --text t --json
	keeps jsonl '{"t":"red","p":"one"}\n' '{"t":"red","p":"one","length":4}' --text t --prefix '{p} ' --json
}

@test "a field replaces a column of its name, and a chunk its text" {
	keeps jsonl '{"length":9,"t":"red"}\n' '{"t":"red","length":3}' --text t --json
	same "$err" 'wptok: the field length replaced the column of that name'
	keeps csv 'length,t\n9,red\n' 't|length/red|3' --text t --print-header
	feed '{"text":"one two","id":7}\n' chunk -i jsonl --text text --keep '*' -n 3
	same "$(<../stderr)" ''
	same "$(jq -r '[.text, .id] | join(" ")' ../stdout)" $'one 7\ntwo 7'
	same "$(head -n 1 ../stdout | grep -o '"text"' | wc -l | tr -d ' ')" 1
	fails 1 'has a column file, which -H adds too' '{"t":"","file":1}\n' -i jsonl --text t --keep '*' -H
	keeps jsonl '{"t":""}\n' '-||2' --text t -H
}

@test "a table keeps its header's names, and a column without one goes by its number" {
	keeps csv 'Title\n\n, t ,"a ""b""",,\n0,red,"x\ny",,\n1,red\n2,red,,z\n' \
		'{"1":"0","t":"red","a \"b\"":"x\ny","length":3}/{"1":"1","t":"red","a \"b\"":"","length":3}/{"1":"2","t":"red","a \"b\"":"","4":"z","length":3}' \
		--text t --json
	keeps tsv 'a\\b\tred\t\n' 'a\b|red||3' --text 2
	keeps tsv '7\tred\n' '{"1":"7","2":"red","length":3}' --text 2 --json
	fails 1 'several columns are named "a"' 'a,t,a\n1,red,2\n' -i csv --text t --keep '*'
}

@test "TSV and Arrow have the first record's columns, in any order, and a new one is a bad record" {
	records='{"t":"red","a":1,"b":"x\\ty"}\n{"B":2,"t":"one"}\n'
	keeps jsonl "$records" 't|a|b|length/red|1|x\ty|3/one|null|2|3' --text t --print-header
	same "$(printf '%b' "$records" | wptok -i jsonl --text t --keep '*' --types a=int -F length -f arrow --rejects bad -q | from_arrow | jq -c .)" \
		'{"t":"red","a":1,"b":"x\ty","length":3,"record":0}'$'\n''{"t":"one","a":null,"b":"2","length":3,"record":1}'
	for format in tsv arrow; do
		fails 1 'stdin:2: the first record has no column "c"' '{"t":""}\n{"t":"","c":1}\n' -i jsonl --text t --keep '*' -f $format
		fails 1 'no column "A"' '{"t":"","a":1}\n{"t":"","A":1,"a":2}\n' -i jsonl --text t --keep '*' -f $format
	done
	keeps jsonl '{"t":"","a":1,"a":2}\n' '|2|2' --text t
	keeps jsonl '' length --text t --print-header
}

@test "a rejected first record decides no columns" {
	keeps jsonl '{"t":"one two","x":1}\n{"a":2,"t":"red"}\n{"t":"","x":3}\n' 'a|t|length|record/2|red|3|1' \
		--text t --print-header -n 3 --truncate error --rejects bad
	same "$(jq .record bad)" $'0\n2'
}

@test "--types names some of them, and '*' stands alone" {
	keeps csv 'ID,t\n7,red\n' '{"ID":7,"t":"red","length":3}' --text t --types id=int --json
	keeps csv 'ID,t\n7,red\n' '{"ID":7,"t":"red","length":3}' --text t --types 1=int --json
	keeps jsonl '{"t":""}\n{"t":"","x":1.0}\n' '{"t":"","length":2}/{"t":"","x":1,"length":2}' --text t --types x=int --json
	fails 1 'no record has the column "y" that --types names' '{"t":"","x":1}\n' -i jsonl --text t --keep '*' --types x=int,y=int --json
	fails 1 'no whole column' '{"t":"","m":{"a":1}}\n' -i jsonl --text t --keep '*' --types m.a=int --json
	fails 1 'there is no column "nope"' 'a,t\n1,red\n' -i csv --text t --keep '*' --types nope=int --json
	fails 2 "takes '*' only by itself" '' -i jsonl --text t --keep 'a,*'
	fails 2 'does not apply to lines' '' --keep '*'
}

@test "each word gets its own cells of CoNLL and of lists" {
	gives 'red A\nkite B\n' '1|2|text/red|A|red/kite|B|kite' words -i conll --keep '*' -F text
	gives '1\tred\tr\n' '{"id":["1"],"form":["red"],"lemma":["r"],"length":3}' -i conllu --text 2 --keep '*' -F length --json
	gives '{"w":["red","kite"],"n":[1,2]}\n' '{"w":"red","n":1,"index":0}/{"w":"kite","n":2,"index":1}' \
		words -i jsonl --text w --keep '*' -F index --json
	fails 1 "other columns than its sentence's first word" 'red\tA\nkite\tB\tC\n' -i conll --keep '*'
}

@test "many records on many threads come through whole" {
	mixed_text 3000 | jq -Rc '{n: input_line_number, text: .} | if .n % 3 == 0 then .extra = [.n] else . end' >in.jsonl
	WPTOK_BATCH_BYTES=999 wptok -j 4 --text text --keep '*' -F length --json in.jsonl | jq -c 'del(.length)' | cmp - in.jsonl
}

# The thread sanitizer sees a race here only in some runs.
@test "rows before the first record may be passed over while the header is written" {
	printf 'Title\n\n\nt,a\n\n\nred,1\n' >in.csv
	for _ in {1..60}; do
		WPTOK_BATCH_BYTES=1 wptok -q -j 4 --text t --keep '*' -F length --print-header in.csv >out
		same "$(<out)" $'t\ta\tlength\nred\t1\t3'
	done
}
