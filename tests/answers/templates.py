"""Made-up Jinja templates: the edges of each feature, and seeded random ones."""

import json
import random
import re
import subprocess

VARIABLES = {
    "s": " Straße <b>&'x' \u3000ΟΔΟΣ İ\n",
    "w": "a,b,,C d",
    "e": "",
    "q": 'it\'s "so"\\\t\x01\x7f\xa0\u200b😀',
    "n": 7,
    "z": 0,
    "f": 2.5,
    "none_": None,
    "big": 10**25,
    "l": [3, 1, 2, 1],
    "t": ["b", "A", "a"],
    "d": {"b": 1, "A": [1.0, None, True], "items": {"x": "é"}},
    "m": [{"role": "user", "n": 2}, {"role": "tool", "n": 1}, {"role": "user", "n": 1, "x": {"y": 5}}],
    "floats": [1e-5, 0.0001, 1e15, 1e16, 123456789.123456789, 5e-324, -0.0, 1.7976931348623157e308, 0.1],
}

EDGES = [
    "a\n  {% if n %}\n b\n\t{% endif %}\nc\n",
    "a \n {%- if n -%} \n b {%+ if n +%}\nc{% endif %}{% endif %}\r\nd\re\n\n",
    "  {# x #}\na {#- y -#} b\n  {#+ z +#}\nc {{- n -}}  d\n  {{ n }}\n",
    "x {% raw %}\n{{ a }} {% if %}\n  {% endraw %}\ny {%- raw -%} z {%- endraw -%} .",
    "{{ {'a': {'b': 1}} }} { {{ '}}' }} %} #}",
    r"""{{ 'a\n\t\\\'\"\x41\u00e9\U0001f600\101\q' "b" }}""",
    "{{ 1e3 }} {{ 1.50 }} {{ m.0.n }} {{ [[1, 2]].0.1 }} {{ -n }} {{ - -f }} {{ (1,) }} {{ () }} {{ 1, 2 }}",
    "{{ floats }} {{ floats | tojson }} {{ big }} {{ [big] | tojson }} {{ big is integer }}",
    "{{ [s, q, w, none_, u] }} {{ d }}",
    "{{ [s, q, d] | tojson }} {{ q | tojson(ensure_ascii=true) }}",
    "{{ d | tojson(indent=2, sort_keys=true) }} {{ [[], {}] | tojson(indent=0) }} {{ d | tojson(indent='\t') }}",
    "{{ d | tojson(separators=(',', ':')) }} {{ {1: 2, none: 3, 2.5: 4, false: 5} | tojson }}",
    "{{ 7 // -2 }} {{ -7 % 3 }} {{ 7 / 2 }} {{ 2 ** 3 ** 2 }} {{ true + 1 }} {{ 1 + 2 * 3 ~ 4 if z else 5 - 1 - 1 }}",
    "{{ 1 < n < 9 }} {{ 1 == 1.0 == true }} {{ [1] == (1,) }} {{ [1, 2] < [1, 3] }} {{ 'a' not in w }} {{ u == v }}",
    "{{ e or z or 'x' }} {{ n and e }} {{ 'x' if z }} {{ not n is string }} {{ n is not divisibleby 2 }}",
    "{{ s[1] }} {{ s[-4:] }} {{ s[::-2] }} {{ l[5:1:-1] }} {{ l[-9:2] }} {{ l[9] }} {{ (range(9)[2:5]) | list }}",
    "{{ d.items is mapping }} {{ d['items'] is mapping }} {{ d['keys'] is defined }} {{ s.type is defined }}",
    "{{ s.upper() }} {{ s.lower() }} {{ 'ßa b'.capitalize() }} {{ \"o'neil-x y\".title() }}"
    ' {{ "o\'neil-x y" | title }}',
    "{{ w.split(',') }} {{ w.split(',', 1) }} {{ s.split() }} {{ s.split(none, 1) }} {{ 'a\r\nb\x0c\n'.splitlines() }}",
    "{{ s.strip() }}|{{ w.lstrip('a,') }}|{{ w.rstrip('d ') }}|{{ '\x1c a\x85' | trim }}|{{ w | trim('ad') }}",
    "{{ w.startswith(('x', 'a')) }} {{ w.endswith('') }} {{ s.find('<') }} {{ w.rfind(',') }} {{ w.find('?') }}",
    "{{ w.replace(',', '--', 2) }} {{ 'aé' | replace('', '.') }} {{ w.removeprefix('a') }} {{ w.removesuffix('x') }}",
    "{{ '{} {{{}}} {k}'.format(1, l, k=w) }} {{ '{1}{0}'.format('a', 'b') }} {{ '-'.join(t) }} {{ l | join('+') }}",
    "{{ '<' + (s | safe) + '>' }} {{ '<' ~ (s | safe) ~ '>' }} {{ s | e }} {{ (q | tojson | safe | trim) + '\"' }}",
    "{{ 'a\n\nb\n' | indent }}|{{ 'a\n\nb' | indent(2, true, true) }}|{{ 'a\nb' | indent('>') }}",
    "{{ ' 12 ' | int }} {{ '1.9' | int }} {{ w | int(-1) }} {{ '1e3' | float }} {{ none | float }} {{ f | int }}",
    "{{ u | default('x') }} {{ e | d('x') }} {{ e | default('x', true) }} {{ u | length }} {{ s | length }}",
    "{{ t | sort }} {{ t | sort(case_sensitive=true, reverse=true) }} {{ m | sort(attribute='n,role') }}",
    "{{ d | dictsort }} {{ {'a': 2, 'b': 1} | dictsort(by='value') }} {{ t | unique | list }}"
    " {{ l | max }} {{ t | min }}",
    "{{ m | map(attribute='role') | list }} {{ m | map(attribute='x', default=0) | list }}"
    " {{ t | map('upper') | join }}",
    "{{ m | selectattr('role', 'equalto', 'user') | list }} {{ m | rejectattr('x') | list }}"
    " {{ l | select('odd') | list }}",
    "{% set g = l | select %}{{ g | first }} {{ g | list }} {{ g | list }} {{ 'yes' if g }} {{ g is sequence }}",
    "{{ l | reverse | list }} {{ w | reverse }} {{ l | last }} {{ e | first is defined }} {{ d | items | list }}",
    "{% for x in l %}{{ loop.index }}{{ loop.revindex }}{{ loop.first }}{{ loop.last }}{{ loop.previtem }}"
    "{{ loop.nextitem }}{{ loop.length }},{% endfor %}",
    "{% for x in l if x > 1 %}{{ x }}{{ loop.last }}{% else %}none{% endfor %}"
    "{% for x in [] %}{% else %}none{% endfor %}",
    "{% set ns = namespace(on=true) %}{% for x in l if ns.on %}{{ x }}{% set ns.on = x != 1 %}{% endfor %}",
    "{% for x in l %}{% if x == 1 %}{% continue %}{% elif x == 2 %}{% break %}{% endif %}{{ x }}{% endfor %}",
    "{% for x in l %}{% break %}{% else %}else{% endfor %}",
    "{% for k, (a, b) in [(1, 'xy')] %}{{ k }}{{ b }}{% endfor %}{% set a, b = 1, 2 %}{{ b }}",
    "{% for x in l %}{{ n }}{% if x == 1 %}{% set n = 0 %}{% endif %}{{ n }} {% endfor %}{{ n }}{{ x }}",
    "{% macro f(a, b=a + 1) %}{{ a }}{{ b }}{{ x }}{{ later }}{% endmacro %}{% set later = '!' %}"
    "{% for x in [9] %}{{ f(1) }}{{ f(b=2, a=0) }}{% endfor %}",
    "{% set n %}{{ n }}{% endset %}[{{ n }}]{% set z = z + 1 %}{{ z }}",
    "{% macro f(k) %}{% set own = k %}{{ f(k - 1) if k }}{{ own }}{% endmacro %}{{ f(3) }}",
    "{% set b | trim | upper %} a{{ n }} {% set n = 1 %}{% endset %}{{ b }}{{ n }}{% filter upper %}x{% endfilter %}",
    "{% set ns = namespace(a='x' * 300, l=[]) %}{% for x in l %}{% set old, ol = ns.a, ns.l %}"
    "{% set ns.a = ns.a + x | string %}{% set ns.l = ns.l + [x] %}{{ (old + '!')[299:] }}{{ ol + [0] }}{% endfor %}"
    "{{ ns.a[299:] }}{{ ns.l }}",
    "{% set ns = namespace(d={}) %}{% for i in range(40) %}{% set ns.d = dict(ns.d, **{'k' ~ i % 35: i}) %}{% endfor %}"
    "{{ ns.d.k3 }} {{ ns.d | length }} {{ 'k35' in ns.d }} {{ range(9, 0, -4) | list }}",
    *("{{ u.a }}", "{{ u + 'a' }}", "{{ s + none_ }}", "{{ n | length }}", "{{ u | tojson }}", "{{ 1 // z }}"),
    *("{{ l.append(1) }}", "{% set d.a = 1 %}", "{% for a, b in t %}{% endfor %}", "{{ range(100001) | length }}"),
    *("{% if n %}", "{{ n", "{{ 'a }}", "{# a", "{% endif %}", "{% break %}", "{{ (n }}", "{{ n n }}"),
]

ATOMS = [*VARIABLES, "u", "x", "y", "1", "-1", "2", "'a'", "','", "'role'", "true", "none", "[]", "{}", "ns.v"]
FORMS = [
    *(f"@ {op} @" for op in ["+", "+", "-", "*", "//", "%", "~", "~", "==", "!=", "<", ">=", "in", "and", "or"]),
    *("@ not in @", "not @", "-@", "@ if @ else @", "@ if @", "[@, @]", "(@, @)", "{'a': @, @: 1}"),
    *(
        "@[@]",
        "l[@:]",
        "s[:@]",
        "[@, x][::-1]",
        "@.role",
        "@.items",
        "@['b']",
        "@.get(@)",
        "@.get(@, @)",
        "g(@)",
        "g(@, b=@)",
    ),
    *("@.keys() | list", "@.items() | list", "@.split(@)", "@.strip(@)", "@.startswith(@)", "@.replace(@, @)"),
    *(
        f"@ is {test}"
        for test in [
            "defined",
            "string",
            "mapping",
            "iterable",
            "sequence",
            "none",
            "number",
            "boolean",
            "true",
            "false",
        ]
    ),
    *(
        f"@ | {f}"
        for f in [
            "length",
            "trim",
            "tojson",
            "string",
            "list",
            "upper",
            "capitalize",
            "first",
            "last",
            "join",
            "int",
            "safe",
            "dictsort",
        ]
    ),
    *("@ | sort", "@ | default(@)", "@ | default(@, true)", "@ | join(@)", "@ | replace(@, @)", "@ | items | list"),
    *("@ | unique | list", "@ | reject('in', @) | list", "@ | map('string') | list", "@ | selectattr(@) | list"),
]


def expression(rng, depth):
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(ATOMS)
    form = re.sub("@", lambda _: expression(rng, depth - 1), rng.choice(FORMS))
    return f"({form})" if rng.random() < 0.8 else form


def statements(rng, depth, in_loop=False):
    def tag(text, kind="%%"):
        signs = ["", "", "-", "+"]
        return (
            "{" + kind[0] + rng.choice(signs) + f" {text} " + rng.choice(signs[: 3 + (kind[1] != "}")]) + kind[1] + "}"
        )

    def inner(loops=in_loop):
        return statements(rng, depth - 1, loops)

    name, value = rng.choice("xy"), expression(rng, rng.choice([0, 0, 1]))
    simple = [
        lambda: rng.choice([" ", "\n", "\n  ", "a", " b\n"]),
        lambda: tag(value, "{}"),
        lambda: tag(name, "{}"),
        lambda: tag(f"set {name} = {value}"),
        lambda: tag(f"set ns.v = {value}"),
        lambda: tag("note", "##"),
        *[lambda: tag(rng.choice(["break", "continue"])), lambda: tag("loop.index ~ loop.last", "{}")] * in_loop,
    ]
    nested = [
        lambda: tag(f"if {value}") + inner() + tag(rng.choice(["else", "elif x"])) + inner() + tag("endif"),
        lambda: (
            tag(f"for {name} in {rng.choice('lte')}{rng.choice(['', ' if ' + name])}") + inner(True) + tag("endfor")
        ),
        lambda: tag(f"set {name}") + inner(False) + tag("endset"),
    ]
    return "".join(rng.choice(simple + nested * 2 * (depth > 0))() for _ in range(rng.randrange(1, 4)))


def random_templates(count):
    rng = random.Random(1)
    opening = "{% set ns = namespace(v=1) %}{% macro g(a, b=2) %}{{ a }}{{ b }}{% endmacro %}"
    return [
        opening + (statements(rng, 3) if n % 3 == 0 else "{{ " + expression(rng, 1 + n % 2) + " }}")
        for n in range(count)
    ]


def from_library(source):
    """Its text in transformers, or None for an error."""
    from transformers.utils.chat_template_utils import _compile_jinja_template

    try:
        return _compile_jinja_template(source).render(**VARIABLES)
    except Exception:
        return None


REFUSED = "refused"


def from_wptok(program, sources):
    """The same for each, or REFUSED for what wptok says that it cannot do."""
    data = "".join(json.dumps([source, VARIABLES]) + "\n" for source in sources)
    for line in subprocess.run(program, input=data.encode(), stdout=subprocess.PIPE, check=True).stdout.splitlines():
        result = json.loads(line)
        yield REFUSED if re.search("wptok|beyond 64 bits", result.get("error", "")) else result.get("text")
