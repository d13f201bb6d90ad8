"""Conversations under Qwen 3's template, beside their text as plain lines and beside apply_chat_template."""

import json
import time

from transformers import PreTrainedTokenizerFast

from bench.timing import figures, table
from data_sources import llm_folder, trl_templates

TURNS = 6
PYTHON_RECORDS = 500


def conversation(texts):
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(texts)]


def conversations_of(texts):
    return [conversation(texts[at : at + TURNS]) for at in range(0, len(texts) - TURNS, TURNS)]


def records(conversations):
    return [json.dumps({"messages": c}, ensure_ascii=False) for c in conversations]


def save(b, conversations):
    return b.write("chats.jsonl", records(conversations))


def qwen_template(b):
    return next(path for path in trl_templates(b.scratch) if path.stem == "qwen3")


def python_seconds(model, template, conversations):
    """For all of them, from the time for the first few. It gives no mask."""
    tokenizer, source = PreTrainedTokenizerFast(tokenizer_file=str(model / "tokenizer.json")), template.read_text()
    some = conversations[:: max(1, len(conversations) // PYTHON_RECORDS)]
    tokenizer.apply_chat_template(some[0], chat_template=source)
    start = time.process_time()
    tokenizer.apply_chat_template(some, chat_template=source)
    return (time.process_time() - start) * len(conversations) / len(some)


def chats(b):
    model, template = llm_folder(b.args.llms, "qwen"), qwen_template(b)
    options = ["-Fids", "--chat=messages", "--chat-template", template, "--lm-labels"]
    paragraphs, rows = [line for line in b.corpora["english"] if line.strip()], []
    cut = {f"{count} words": [" ".join(p.split()[:count]) for p in paragraphs] for count in (25, 10, 5)}
    for name, texts in ({"a paragraph": paragraphs} | cut).items():
        conversations = conversations_of(texts)
        lines, args = b.write("turns.txt", texts), [*options, save(b, conversations)]
        one = b.wptok(*args, vocab=model)
        bases = b.wptok("-Fids", lines, vocab=model), b.wptok("-Fids", "--lm-labels", lines, vocab=model)
        ratios = [*(b.ratio(one, base) for base in bases), b.ratio(one, b.wptok(*args, vocab=model, cores=2))]
        lead = python_seconds(model, template, conversations) / b.medians({0: one}, 3)[0]
        rows.append([name, *(f"{ratio:.2f}×" for ratio in ratios), f"{lead:.0f}×"])
    header = ["Each turn", "Time against lines", "Against lines with labels", "Speed on two threads"]
    table("Six-turn conversations with `--lm-labels`", [*header, "Lead over `apply_chat_template`"], rows)

    text, seconds = " ".join(paragraphs[:100])[:5000], []
    for turns in 200, 2000:
        job = b.wptok(*options, save(b, [conversation([text] * turns)]), vocab=model)
        seconds.append(b.medians({0: job})[0])
    figures(
        "One long conversation",
        {"2,000 turns and 10 MB": f"{seconds[1]:.2f} s, {seconds[1] / seconds[0]:.1f} times a tenth of it"},
    )
