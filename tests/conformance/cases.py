"""Inputs with known outputs: those that broke other tokenizers, and llama.cpp's."""

import json
import os
import subprocess
import sys
from pathlib import Path

from conformance.openai import mirror


def check_cases(h):
    folder = h.args.cases
    if not folder:
        return
    cases = [json.loads(line) for line in (folder / "reported.jsonl").read_text().splitlines()]
    got = (h.run([*case["args"], "-q"], case["stdin"], cwd=folder.parent).decode() for case in cases)
    h.compare("reported cases", cases, got, (case["stdout"] for case in cases))

    texts = (folder / "ggml-vocab-bert-bge.gguf.inp").read_bytes().decode().split("\n__ggml_vocab_test__\n")[:-1]
    lines = (folder / "ggml-vocab-bert-bge.gguf.out").read_text().splitlines()
    got = h.encode(["-v", h.berts["bert-base-uncased"] / "vocab.txt", "--no-special"], texts, ["ids"])
    h.compare("llama.cpp's cases", texts, got, ([[int(n) for n in line.split()]] for line in lines))


def check_examples(h):
    """The examples print what their pages say, with the real model."""
    root, store = Path(__file__).resolve().parents[2], h.scratch / "data/wptok"
    store.mkdir(parents=True)
    (store / "models--google-bert--bert-base-uncased").symlink_to(h.berts["bert-base-uncased"])
    (store / "wptok").symlink_to(h.args.wptok)
    env = os.environ | {"XDG_DATA_HOME": str(store.parent), "PATH": f"{store}:{os.environ['PATH']}"}
    with mirror(h) as (served, settings):
        flags = ["--real", *["--openai"] * ("o200k_base" in served)]
        for page in [root / "README.md", *sorted(root.glob("man/*.[157]"))]:
            (folder := h.scratch / page.name).mkdir()
            command = [sys.executable, root / "tests/tools/examples.py", page, *flags]
            status = subprocess.run(command, env=env | settings | {"MAKEFLAGS": ""}, cwd=folder).returncode
            h.compare(f"the examples of {page.name}", [page.name], [status], [0])
