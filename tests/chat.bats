#!/usr/bin/env bats
# --chat: messages, turns, bad records, and the rows and formats around them.  jinja.bats has the language.
# shellcheck disable=SC2154 # `counters` sets the variables
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# A turn is [CLS], a number for its role, its text and [SEP].  The assistant's number is two.
OPENING="[CLS] {{ {'user': 'one', 'assistant': 'two'}.get(m.role, 'ten') }} "
PROMPT='{% if add_generation_prompt %}[CLS] two {% endif %}'
PAIR='{"messages": [{"role": "user", "content": "red"}, {"role": "assistant", "content": "kite"}]}'
ROW='2 14 24 3 2 15 27 3|-100 -100 -100 -100 -100 -100 27 3'
CHAT=(-i jsonl --chat messages --chat-template t.jinja)

# template [BODY]: what each message gives.
template() {
	echo "{% for m in messages %}${1-$OPENING{{ m.content \}\} [SEP]}{% endfor %}$PROMPT" >t.jinja
}

# talk ROLE CONTENT...: a record.
talk() {
	jq -nc '{messages: [$ARGS.positional | _nwise(2) | {role: .[0], content: .[1]}]}' --args "$@"
}

# shows INPUT TEXT ARG...: the text, with the learned part marked.
shows() {
	wptok -f pretty -i jsonl --chat "${columns:-messages}" --chat-template t.jinja "${@:3}" <<<"$1" >shown && same "$(<shown)" "$2"
}

@test "the assistant's turns are learned, less the opening that the prompt gives" {
	template
	gives "$PAIR\n" "$ROW" "${CHAT[@]}" --lm-labels -F ids
	record=$(talk system blue user red assistant kite user green assistant world)
	shows "$record" '[CLS] ten blue [SEP][CLS] one red [SEP][CLS] two⟪ kite [SEP]⟫[CLS] one green [SEP][CLS] two⟪ world [SEP]⟫'
	shows "$record" '[CLS] ten blue [SEP][CLS] one red [SEP][CLS] two kite [SEP][CLS] one green [SEP][CLS] two⟪ world [SEP]⟫' --learn last
	shows "$PAIR" '[CLS]⟪ one red [SEP][CLS] two kite [SEP]⟫' --learn all
	shows "$(talk user red)" '[CLS] one red [SEP][CLS] two ' --generation-prompt
	has "$(on_terminal "echo '$PAIR' | wptok -f pretty ${CHAT[*]}")" $'\033[32m kite [SEP]\033[0m'
}

@test "a turn that no added token closes takes the next, and generation blocks are exact" {
	template "$OPENING{{ m.content }} "
	shows "$(talk user red assistant kite user blue)" '[CLS] one red [CLS] two⟪ kite [CLS]⟫ one blue '
	template "$OPENING{% if m.role == 'assistant' %}{% generation %}two {{ m.content }}{% endgeneration %}{% else %}{{ m.content }}{% endif %}[SEP]"
	shows "$PAIR" '[CLS] one red[SEP][CLS] two⟪ two kite⟫[SEP]'
	echo "{% macro f(m) %}ten {% generation %}{{ m.content }}{% endgeneration %}{% endmacro %}{{ messages[0].content }} {{ f(messages[-1]) }}" >t.jinja
	fails 1 'is not where its text comes out' "$PAIR\n" "${CHAT[@]}" --lm-labels
}

@test "data spells no special token, whatever the template does to it, unless that is allowed" {
	for value in 'm.content' "' ' + m.content ~ ''" 'm.content | trim | upper' 'm.content[0:]' "m.content.split('x') | join" \
		'm | tojson' '[m.content]' "m.content | replace('S', 'S')" "'[' + m.content[1:]" "'{}'.format(m.content)"; do
		template "[CLS] {{ $value }}{{ m.content if m.content == 'PROBE' }}"
		feed "$(talk user '[SEP]')\n" "${CHAT[@]}" -F ids
		[[ $code == 0 && "$out " == '2 '* && "$out " != *' 3 '* ]] || { echo "$value: $out $err" && return 1; }
		feed "$(talk user '[SEP]')\n" "${CHAT[@]}" -F ids --allow-special
		has "$out " ' 3 '
	done
	echo '{{ messages[0].content }}{{ tools | tojson }}' >t.jinja
	feed '{"messages": "red", "tools": [{"[SEP]": "[CLS]"}]}\n' "${CHAT[@]}" --tools tools -F ids
	[[ $code == 0 && " $out " != *' '[23]' '* ]]
}

@test "a template does not find a special token in the data, but a role may build one" {
	template "{{ m.content.split('[SEP]') | length }} {{ 'SEP' in m.content }} {{ m.content.startswith('[') }} {{ m.content }}"
	shows "$(talk user '[SEP] red')" '1 False False [SEP] red'
	shows "$(talk user '[SEP] red')" '2 True True [SEP] red' --allow-special
	template '[{{ m.role | upper }}] {{ m.content }}'
	gives "$(talk mask red)\n" '4 24' "${CHAT[@]}" -F ids
	fails 1 'message 1 has the role "User"' "$(talk User red)\n" "${CHAT[@]}"
}

@test "ShareGPT's messages, parts, nulls and plain columns give the same row" {
	template
	for record in '{"messages": [{"from": "human", "value": "red"}, {"from": "gpt", "value": "kite"}]}' \
		'{"messages": [{"role": "user", "content": [{"text": "re"}, {"text": "d"}], "tool_calls": null}, {"role": "assistant", "content": "kite"}]}' \
		"$(jq -c '.messages |= tojson' <<<"$PAIR" | sed 's/\\/\\\\/g')"; do
		gives "$record\n" "$ROW" "${CHAT[@]}" --lm-labels -F ids
	done
	columns=a,b,c shows '{"a": "red", "b": "blue", "c": "kite"}' '[CLS] one red\n\nblue [SEP][CLS] two⟪ kite [SEP]⟫'
	columns=a,b,c shows '{"a": "red", "b": "", "c": "kite"}' '[CLS] one red [SEP][CLS] two⟪ kite [SEP]⟫'
	columns=a,b,c shows "$(jq -c '{a: .messages, b: "blue", c: .messages[1:]}' <<<"$PAIR")" \
		'[CLS] one red [SEP][CLS] two kite [SEP][CLS] one blue [SEP][CLS] two⟪ kite [SEP]⟫'
}

@test "a column may be absent from some records, but not the answer's, and not from all" {
	template
	args=(-i jsonl --chat-template t.jinja --lm-labels -F ids)
	gives '{"q": "red", "a": "kite"}\n' "$ROW" "${args[@]}" --chat q,input,a --tools tools
	fails 1 'no record has the column "inptu" that --chat names' '{"q": "red", "a": "kite"}\n' "${args[@]}" --chat q,inptu,a
	fails 1 'no record has the column "tols"' "$PAIR\n" "${args[@]}" --chat messages --tools tols
	fails 1 'the column "a", which has the answer, is null' '{"q": "red", "a": null}\n' "${args[@]}" --chat q,a
	fails 1 'there is no key "a"' '{"q": "red"}\n' "${args[@]}" --chat q,a
}

@test "tables hold messages as JSON, or as pandas saves them" {
	template
	jq -r '["id", "messages"], [1, (.messages | tojson)] | @csv' <<<"$PAIR" >json.csv
	sed "s/\"\"/'/g" json.csv >pandas.csv
	jq -r '"messages", (.messages | tojson)' <<<"$PAIR" >raw.tsv
	jq -r '"messages", (.messages | map({weight: 1} + .) | tojson)' <<<"$PAIR" >other-keys.tsv
	for file in json.csv pandas.csv raw.tsv other-keys.tsv; do
		gives '' "$ROW" --chat messages --chat-template t.jinja --lm-labels -F ids $file
	done
	gives 'q,a\nred,kite\n' "$ROW" -i csv --chat q,a --chat-template t.jinja --lm-labels -F ids
	printf 'q\ta\nred\t[{"role": "admin"}]\n' >answer.tsv
	has "$(wptok --chat q,a --chat-template t.jinja -f pretty answer.tsv)" 'two⟪ [{"role": "admin"}] [SEP]⟫'
	fails 1 'a list of messages that is not valid JSON' 'q\ta\nred\t[{"from": "gpt", "val\n' -i tsv --chat q,a --chat-template t.jinja
	fails 1 'a list of messages that is not valid JSON' 'messages\n"[{""role"": ""user"", "\n' -i csv --chat messages --chat-template t.jinja
}

@test "Parquet's nulls are dropped at any depth" {
	command -v duckdb || skip 'needs duckdb'
	echo '{{ messages[0].content }} {{ tools | tojson }}' >t.jinja
	printf '{"messages": [{"role": "user", "content": "red"}], "tools": [{"f": {"%s": 1}}]}\n' a b >in.jsonl
	duckdb -c "COPY (FROM 'in.jsonl') TO 'in.parquet'"
	same "$(wptok -f pretty --chat messages --tools tools --chat-template t.jinja in.parquet)" $'red [{"f": {"a": 1}}]\nred [{"f": {"b": 1}}]'
}

@test "reasoning has one key, arguments are parsed, and a template that needs them as they were gets that" {
	call='{"messages": [{"role": "assistant", "content": null, "reasoning": "why", "tool_calls": [{"function": {"name": "f", "arguments": "{\"a\":1}"}}]}]}'
	template '{{ m.content }}{{ m.thinking }} {{ m.reasoning_content }}{% for c in m.tool_calls %} {{ c.function.name }} {{ c.function.arguments }}{% endfor %}'
	shows "$call" "why⟪ why f {'a': 1}⟫" --learn all
	template "{{ m.content }}{% for c in m.tool_calls %} {{ c.function.name + c.function.arguments }}{% endfor %}"
	shows "$call" 'None⟪ f{"a":1}⟫' --learn all
	template '{% for part in m.content %}{{ part.type }} {{ part.text }}{% endfor %}'
	shows "$(talk user red)" 'text red'
}

@test "a record is bad if the template drops or misplaces a message, or it has nothing to learn" {
	template "{% if m.role != 'system' %}$OPENING{{ m.content }} [SEP]{% endif %}"
	fails 1 'stdin:2: the template drops the content of message 1' "$PAIR\n$(talk system blue user red)\n" "${CHAT[@]}"
	fails 1 'drops a tool call of message 1' '{"messages": [{"role": "assistant", "tool_calls": [{"function": {"name": "f", "arguments": {}}}]}]}\n' "${CHAT[@]}"
	fails 1 'message 1 has a part that is not text' '{"messages": [{"role": "user", "content": [{"type": "image"}]}]}\n' "${CHAT[@]}"
	fails 1 'has no turn of the assistant' "$(talk user red)\n" "${CHAT[@]}" --lm-labels
	fails 1 'templates do not read its "text"' '{"messages": [{"role": "user", "text": "red"}]}\n' "${CHAT[@]}"
	fails 1 'drops a tool call' '{"messages": [{"role": "assistant", "function_call": {"name": "f"}}]}\n' "${CHAT[@]}"
	fails 1 'has no messages' '{"messages": []}\n' "${CHAT[@]}"
	template "{{ m.content[:3] if m.role == 'tool' else m.content }}"
	fails 1 'drops the content of message 1' "$(talk tool 'red kite')\n" "${CHAT[@]}"
	template "{{ m.content.split('.')[-1] }}"
	gives "$(talk user 'red.')\n" '' "${CHAT[@]}" -F ids
	template "$OPENING{{ m.content }} {{ messages[0].content }} [SEP]"
	fails 1 "message 1 is not the assistant's" "$PAIR\n" "${CHAT[@]}" --lm-labels
	printf '%s\n' '{{ messages[0].content }}' "{{ raise_exception('No ' ~ 'pairs') if messages[1] }}" >t.jinja
	fails 1 'stdin:2: t.jinja: line 2: the template refuses this: No pairs' "$(talk user red)\n$PAIR\n" "${CHAT[@]}"
	gives "$PAIR\n$(talk user red)\n" '24|1' "${CHAT[@]}" -F ids --rejects bad.jsonl
	has "$(<bad.jsonl)" 'No pairs'
}

@test "the template and its tokens come from the folder, and nothing goes around its text" {
	mkdir m && tokenizer_json >m/tokenizer.json
	args=(-v m -i jsonl --chat messages -F ids -q)
	fails 2 'has no chat template' "$PAIR\n" "${args[@]}"
	echo '{"tokenizer_class": "PreTrainedTokenizerFast", "odd_token": {"content": "."}, "eos_token": "[SEP]", "chat_template": [
	    {"name": "default", "template": "{{ messages[0].content }} {{ odd_token }} {{ eos_token }} {{ more }}"},
	    {"name": "tool_use", "template": "{{ eos_token }} {{ messages[0].content }}"}]}' >m/tokenizer_config.json
	gives '{"messages": "red"}\n{"messages": "red", "tools": [1]}\n' '3 6 2 2/2 3' "${args[@]}" --tools tools --chat-vars '{"more": "[SEP]"}'
	echo "{{ messages[0].content }}{{ '.' if strftime_now('%F %H') == '1970-01-02 01' }}" >m/chat_template.jinja
	SOURCE_DATE_EPOCH=90000 TZ=Asia/Tokyo gives '{"messages": "red"}\n' '3 6' "${args[@]}"
	fails 2 'takes a JSON object' '' "${args[@]}" --chat-vars '[1]'
	fails 2 'cannot set messages' '' "${args[@]}" --chat-vars '{"messages": 1}'
	fails 2 'cannot be used with --eos' '' "${args[@]}" --eos
}

@test "conversations are cut, padded, packed and counted as any text is" {
	template
	gives "$PAIR\n" '2 14 24 3 2 15 27 3 0|-100 -100 -100 -100 -100 -100 27 3 -100' "${CHAT[@]}" --lm-labels -F ids -n 9
	gives "$PAIR\n" '2 14 24|-100 -100 -100' "${CHAT[@]}" --lm-labels -F ids -n 3
	has "$err" '1 record left with no text to learn'
	gives "$PAIR\n" '15 27 3|-100 27 3' "${CHAT[@]}" --lm-labels -F ids -n 3 --truncate-side left
	for mode in whole stream; do
		gives "$PAIR\n$PAIR\n" "${ROW%|*} ${ROW%|*}|0 1 2 3 4 5 6 7 0 1 2 3 4 5 6 7|${ROW#*|} ${ROW#*|}" \
			"${CHAT[@]}" --lm-labels --pack=$mode -n 16 -F ids,positions
	done
	gives "${PAIR%\}}, \"id\": 7}\n" "7|${ROW%|*}" "${CHAT[@]}" --keep id -F ids
	same "$(wptok "${CHAT[@]}" --lm-labels -F ids -f arrow <<<"$PAIR" | from_arrow | jq -c .labels)" '[-100,-100,-100,-100,-100,-100,27,3]'
	gives "$PAIR\n$PAIR\n" 16 count "${CHAT[@]}"
	same "$(wptok stats --json "${CHAT[@]}" <<<"$PAIR" | jq .tokens)" 8
}

@test "turns between added tokens are found without offsets, and others with them" {
	template
	counters "${CHAT[@]}" --lm-labels <<<"$PAIR"
	same "$unplaced" 0
	template "$OPENING{{ m.content }} [SEP]{{ ' .' if m.role == 'assistant' }}"
	counters "${CHAT[@]}" --lm-labels <<<"$PAIR"
	same "$unplaced" 1
	gives "$PAIR\n" "${ROW%|*} 9|${ROW#*|} 9" "${CHAT[@]}" --lm-labels -F ids
}

@test "a record's messages are read once, and give what a second reading gives" {
	template
	counters "${CHAT[@]}" <<<"$PAIR"
	((read_ahead > 0))
	list=$(jq -c .messages <<<"$PAIR") other=$(talk user one assistant ten | jq -c .messages)
	{
		echo "{\"messages\": $other, \"messages\": $list}"
		echo "{\"messages\": $list, \"score\": NaN}"
		echo "{\"messages\": ${list/\"red\"/\"red\", \"weight\": NaN}}"
		echo "{\"messages\": $other, broken}"
		echo "{\"Messages\": $list}"
		echo "{\"messages\": ${list/red/\\ud800}}"
		echo "{\"messages\": ${list%]}}"
		echo "$PAIR"
	} >talks
	wptok "${CHAT[@]}" --lm-labels -F ids --rejects once talks >rows
	same "$(cut -f1,3 rows | tr '\t' '|' | uniq -c | xargs)" "5 $ROW"
	WPTOK_SIMD=plain wptok "${CHAT[@]}" --rejects twice talks >/dev/null
	cmp once twice
	gives "$PAIR\n" "${ROW%|*} ${ROW%|*}" -i jsonl --chat messages,messages --chat-template t.jinja -F ids
}

@test "the rows are the same on both paths and any threads, and a long conversation works" {
	answers qwen >qwen.json
	template '<|a|>{{ m.role }}: {{ m.content }}<|b|> '
	mixed_text 6000 | jq -Rnc '[inputs] | _nwise(6) | {messages: [to_entries[] | {role: ["user", "assistant"][.key % 2], content: .value}]}' >many
	jq -sc '{messages: map(.messages[])}' many >one
	args=(-q -v qwen.json --add-token '<|a|>,<|b|>' "${CHAT[@]}" --lm-labels many one)
	wptok "${args[@]}" -j4 >rows
	same "$(wc -l <rows)" 1001
	WPTOK_SIMD=plain wptok "${args[@]}" -j1 | cmp - rows
	cmp <(wptok "${args[@]}" -n 100) <(WPTOK_SIMD=plain wptok "${args[@]}" -n 100)
}
