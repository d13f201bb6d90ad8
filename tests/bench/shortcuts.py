"""What each of the plan's shortcuts is worth, on the workload that it is for."""

import json
import os

from bench.chats import conversations_of, qwen_template, records
from bench.field import regroup
from bench.timing import table
from data_sources import encoder_folder, llm_folder


def workloads(b):
    """Each shortcut's model, the name of its text, and any options."""
    bert, qwen = b.model(), llm_folder(b.args.llms, "qwen")
    roberta, xlm = (
        encoder_folder(b.args.encoders, f"FacebookAI/{name}") for name in ("roberta-base", "xlm-roberta-base")
    )
    chat = qwen, "conversations", "-ijsonl", "--chat=messages", "--chat-template", qwen_template(b)
    return {
        "openings": (bert, "english"),
        "recall": chat,
        "scanners": (qwen, "multilingual", "-farrow", "--offsets"),
        "bytes": (roberta, "multilingual"),
        "index": (xlm, "multilingual"),
        "windows": (roberta, "one long word"),
        "keys": (roberta, "english"),
        "memo": (roberta, "english"),
        "front": (bert, "english"),
        "folding": (bert, "english"),
        "characters": (xlm, "multilingual"),
        "clusters": (qwen, "multilingual"),
        "batches": (roberta, "multilingual"),
        "whole-keys": (qwen, "chinese"),
        "sharing": (bert, "short JSON Lines", "-ijsonl", "--text=t"),
        "lines": (bert, "short lines"),
        "messages": chat,
    }


def rows(b):
    english = b.corpora["english"][::3]
    short = regroup(" ".join(english).split(), 10)
    texts = {"english": english, "multilingual": b.corpora["multilingual"][::2], "chinese": b.corpora["chinese"][::2]}
    texts |= {"short lines": short, "short JSON Lines": [json.dumps({"t": line}) for line in short]}
    texts["conversations"] = records(conversations_of(short))
    texts["one long word"] = ["".join(filter(str.isalpha, "".join(english[::8])))]
    for name, (model, text, *options) in workloads(b).items():
        args = ["-fbin", *options, b.write("shortcut.txt", texts[text])]
        without, whole = (
            b.wptok(*args, vocab=model / "tokenizer.json", env=os.environ | {"WPTOK_WITHOUT": names})
            for names in (name, "")
        )
        yield [f"`{name}`", model.name, text, f"{b.ratio(without, whole):.2f}×"]


def shortcuts(b):
    table("What each shortcut is worth", ["Shortcut", "Model", "Text", "Time without it"], rows(b))
