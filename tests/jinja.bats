#!/usr/bin/env bats
# The language of chat templates, and its limits.
# shellcheck source=tests/helper.bash
source "$BATS_TEST_DIRNAME/helper.bash"

# refuses MESSAGE TEMPLATE: its line is the second.
refuses() {
	printf '{{ messages[0].content }}\n%s\n' "$2" >t.jinja
	fails 1 "t.jinja: line 2: $1" '{"m": "red"}\n' -i jsonl --chat m --chat-template t.jinja || { echo "${2::200}" && return 1; }
}

repeated() {
	printf "$1%.0s" $(seq "$2")
}

@test "each feature's edges, and random templates, render as in transformers" {
	answers templates "$BUILD/tests/unit/test_jinja"
}

@test "what is lacking is refused at load, by feature and line, even where it would not run" {
	for case in 'statement include={% include "a" %}' 'statement call={% call f() %}{% endcall %}' \
		'filter wordwrap={{ x | wordwrap }}' 'test lower={{ x is lower }}' 'filter round={{ x | map("round") }}' \
		'test upper={{ x | selectattr("a", "upper") }}' 'method zfill={{ x.zfill(2) }}' 'variable cycler={{ cycler(1) }}'; do
		refuses "wptok's Jinja lacks the ${case%%=*}" "{% if false %}${case#*=}{% endif %}"
	done
	refuses 'the template ends where it needs endfor' '{% for x in y %}'
	refuses '}} is expected, not b' '{{ a b }}'
}

@test "a template that loops without end is refused" {
	skip_if_sanitized
	refuses 'the template takes too many steps' '{% set r = range(99999) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}'
	refuses 'the template takes too many steps' "{% set s = 'a' * 999999 %}{% for a in range(99999) %}{{ 'b' in s }}{% endfor %}"
}

@test "a template that recurses or nests without end is refused" {
	refuses 'the template nests or recurses too deeply' '{% macro f() %}{{ f() }}{% endmacro %}{{ f() }}'
	for use in 'ns.l' 'ns.l | tojson' 'ns.l == ns.l' 'ns.l < [ns.l]'; do
		refuses 'the template nests or recurses too deeply' \
			"{% set ns = namespace(l=[]) %}{% for a in range(9999) %}{% set ns.l = [ns.l] %}{% endfor %}{{ $use }}"
	done
	for level in '(,)' '[,]' '-,' 'not ,' 'a if b else ,' 'a|d(,)' 'a.,' 'a is eq [,]' ',|list' '1 - ,'; do
		refuses 'the template nests too deeply' "{{$(repeated " ${level%,*}" 5000) a $(repeated " ${level#*,}" 5000) }}"
	done
	refuses 'the template nests too deeply' "$(repeated '{%% if a %%}' 5000)"
	refuses 'the template nests too deeply' "{% if a %}$(repeated '{%% elif a %%}' 5000)"
}

@test "a template that multiplies its text is refused, within a cap on memory" {
	skip_if_sanitized
	ulimit -v 500000
	for growth in 'ns.s + ns.s' "ns.s | replace('a', 'aa')" 'ns.s * 2' '[ns.s, ns.s] | tojson'; do
		refuses 'the template takes too m' "{% set ns = namespace(s='a') %}{% for a in range(99) %}{% set ns.s = $growth %}{% endfor %}"
	done
	refuses 'the template takes too much memory' "{% set s = 'a' * 999999 %}{% for a in range(99999) %}{{ s }}{% endfor %}"
}

@test "a template that gathers a long conversation in a variable stays within the limits" {
	echo "{% set ns = namespace(s='', l=[]) %}{% for m in messages %}{% set ns.s = ns.s + ' ' + m.content %}
	    {% set ns.l = ns.l + [m] %}{% endfor %}{{ ns.s }}" >t.jinja
	jq -nc '{m: [range(20000) | {role: "user", content: ("red " * 50)}]}' >long.jsonl
	gives '' '1000000|long.jsonl' count --chat m --chat-template t.jinja long.jsonl
}

@test "a key is found whatever its length, beside others that differ in one byte" {
	cat >t.jinja <<-'EOF'
		{{ messages[0].content }}
		{%- for n in range(1, 70) %}
		  {%- for at in range(n) %}
		    {%- set key, other = 'a' * n, 'a' * at + 'b' + 'a' * (n - at - 1) %}
		    {%- set d = {7: 0, other: 1, 'a' * (n + 64): 2} %}
		    {%- if key in d or key == other or dict(d, **{key: 3})[key] != 3 or {key: 3, other: 1} | length != 2 %}
		      {{- raise_exception(other) }}
		    {%- endif %}
		  {%- endfor %}
		{%- endfor %}
		{%- set d = {'rule': 'one', 'role': 'b', 'abcdefgh_x': 'one', 'abcdefgh_y': 'red', 'id': 'a'} %}
		{{- ' ' }}{{ d.role }} {{ d.abcdefgh_y }} {{ d.id }} {{ d.rope }}{{ d.abcdefgh_z }}{{ d.if }}
	EOF
	gives '{"m": "red"}\n' 'red b red a' -i jsonl --chat m --chat-template t.jinja -F tokens
}
