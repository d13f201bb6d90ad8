"""Chat templates against transformers, and the assistant's turns against TRL's patched copies."""

import json
import os
import re
import subprocess
import warnings

from transformers import PreTrainedTokenizerFast

from answers import templates
from data_sources import LLMS, hub_file, trl_templates

TEMPLATE_COUNT = 202
MARKER = r"<[|｜][\w▁]+[|｜]?>|<\w+\|>|\[/?[A-Z_]{4,}\]|<\w+_of_\w+>|</?(?:assistant|user|system)>"

CALL = {"type": "function", "id": "call00001", "function": {"name": "tide", "arguments": {"port": "Bodø", "days": 2}}}
PARAMETERS = {
    "port": {"type": "string", "description": "Where"},
    "days": {"type": "integer", "description": "How long"},
}
SCHEMA = {"type": "object", "properties": PARAMETERS, "required": ["port"]}
TOOLS = [{"type": "function", "function": {"name": "tide", "description": "High water", "parameters": SCHEMA}}]


def turns(*pairs):
    return [{"role": role, "content": content} for role, content in pairs]


PLAIN = turns(("user", "Which knot?"), ("assistant", "A bowline."), ("user", "Why?"), ("assistant", "It holds."))
RECORDS = [
    {"messages": PLAIN},
    {"messages": turns(("system", "Be terse.")) + PLAIN},
    {"messages": turns(("user", " 潮 {{ a }} 'b' \"c\" <&>\n"), ("assistant", "\nПрилив\t🌊 "))},
    {"messages": turns(("user", "Sum?"), ("assistant", "<think>\nAdd.\n</think>\n\n9")) + PLAIN[2:]},
    {"messages": [PLAIN[0], PLAIN[1] | {"thinking": "Loops.", "reasoning_content": "Loops."}]},
    {
        "messages": [
            PLAIN[0],
            {"role": "assistant", "content": "", "tool_calls": [CALL]},
            {"role": "tool", "name": "tide", "tool_call_id": CALL["id"], "content": '{"m": 1.5}'},
            PLAIN[1],
        ],
        "tools": TOOLS,
    },
]
MAY_BE_DROPPED = 1, 5


def from_wptok(h, folder, path, *options):
    """Each record's ids and labels; or if it is bad, the reason."""
    data, rejects = "".join(json.dumps(record) + "\n" for record in RECORDS), h.scratch / "rejects"
    args = ["-v", folder, "-ijsonl", "--chat=messages", "--tools=tools", "--chat-template", path, "--rejects", rejects]
    command = [h.args.wptok, *args, "-qFrecord,ids", "--json", *options]
    printed = subprocess.run(command, input=data, capture_output=True, text=True, check=False).stdout
    rows = {row["record"]: row for row in map(json.loads, printed.splitlines())}
    rows |= {row["record"]: row["reason"] for row in map(json.loads, rejects.read_text().splitlines())}
    return [rows[n] for n in range(len(RECORDS))]


def from_transformers(tokenizer, path, record, **options):
    """Its encoding, or None for an error. A template that takes only parts gets those."""
    source = path.read_text()

    def apply(messages, in_parts, **more):
        parts = [m | {"content": [{"type": "text", "text": m["content"]}]} for m in messages]
        try:
            return tokenizer.apply_chat_template(parts if in_parts else messages, chat_template=source, **more)
        except Exception:
            return None

    in_parts = PLAIN[0]["content"] not in (apply(PLAIN[:1], False, tokenize=False) or "")
    return apply(record["messages"], in_parts, tools=record.get("tools"), return_dict=True, **options)


def compare_texts(h, folder, tokenizer, paths):
    cases, got, expected = [], [], []
    for path in paths:
        for prompt in False, True:
            rows = from_wptok(h, folder, path, *["--generation-prompt"] * prompt)
            for n, (row, record) in enumerate(zip(rows, RECORDS, strict=True)):
                encoding = from_transformers(tokenizer, path, record, add_generation_prompt=prompt)
                # Only a tool call or a system message may be dropped, which transformers does in silence.
                if not (n in MAY_BE_DROPPED and isinstance(row, str) and "drops" in row):
                    cases.append((path.name, n, prompt))
                    got.append(None if isinstance(row, str) else row["input_ids"])
                    expected.append(encoding and encoding["input_ids"])
    h.compare("the text of TRL's chat templates", cases, got, expected)


def masked(encoding):
    pairs = zip(encoding["input_ids"], encoding["assistant_masks"], strict=True)
    return [token if is_learned and n > 0 else -100 for n, (token, is_learned) in enumerate(pairs)]


def compare_masks(h, folder, tokenizer, paths):
    patched = [path for path in paths if path.stem.endswith("_training")]
    labels = [masked(from_transformers(tokenizer, p, RECORDS[0], return_assistant_tokens_mask=True)) for p in patched]
    rows = [from_wptok(h, folder, path, "--lm-labels")[0] for path in patched]
    h.compare(
        "masks of TRL's patched templates", [path.name for path in patched], (row["labels"] for row in rows), labels
    )

    # A patch may count the markup at a turn's edges otherwise, such as a <think> that the prompt supplies.
    names, disputed = [], []
    for path, row in zip(patched, rows, strict=True):
        original = from_wptok(h, folder, path.with_stem(path.stem.removesuffix("_training")), "--lm-labels")[0]
        if original["input_ids"] == row["input_ids"]:
            names.append(path.name)
            disputed.append([max(a, b) for a, b in zip(original["labels"], row["labels"], strict=True) if a != b])
    print(f"{disputed.count([])} of {len(names)} original templates have just the masks of their patched copies")
    words = (
        re.sub(r"</?think>|assistant|\s", "", tokenizer.decode(ids, skip_special_tokens=True), flags=re.I)
        for ids in disputed
    )
    h.compare("the words that the originals' turns hold", names, words, [""] * len(names))


def check_templates(h):
    os.environ.pop("SOURCE_DATE_EPOCH", None)
    paths = trl_templates(h.scratch)
    # One model stands for them all, with every template's markers as special tokens.
    hub_file(LLMS[0], "tokenizer.json")
    tokenizer = PreTrainedTokenizerFast.from_pretrained(hub_file(LLMS[0], "tokenizer_config.json").parent)
    markers = {marker for path in paths for marker in re.findall(MARKER, path.read_text())}
    tokenizer.add_tokens(sorted(markers), special_tokens=True)
    tokenizer.add_tokens(["<think>", "</think>"])
    tokenizer.save_pretrained(folder := h.scratch / "model")
    assert len(paths) == TEMPLATE_COUNT
    compare_texts(h, folder, tokenizer, paths)
    compare_masks(h, folder, tokenizer, paths)


def check_jinja(h):
    warnings.simplefilter("ignore", SyntaxWarning)
    sources = templates.random_templates(3000 if h.args.sample else 30000)
    results = zip(sources, templates.from_wptok(h.args.build / "tests/unit/test_jinja", sources), strict=True)
    sources, got = zip(*((source, text) for source, text in results if text != templates.REFUSED), strict=True)
    h.compare("random templates", sources, got, map(templates.from_library, sources))
