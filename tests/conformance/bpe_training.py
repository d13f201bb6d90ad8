"""Training byte-level BPE, against train_new_from_iterator; and what is written, in AutoTokenizer."""

import json

from tokenizers import Tokenizer
from transformers import AutoTokenizer, PreTrainedTokenizerFast

from conformance.encoders import AWKWARD
from conformance.harness import as_records, sample
from conformance.text import mixes
from conformance.training import hub_folder
from data_sources import ENCODERS, LLMS, encoder_folder, llm_folders

RESERVED = ["<new>", "the"]


def base_folders(h):
    folders = [hub_folder(LLMS[0]), *(encoder_folder(h.args.encoders, name) for name in ENCODERS[:2])]
    folders += [folder for folder in llm_folders(h.args.llms) if "mistral" not in folder.name]
    return folders[:4] if h.args.sample else folders


def train(h, base, options, texts):
    folder = h.scratch / "trained"
    h.run(["train", "-qz", "--as-is", "-v", base, *options, "-o", f"{folder}/"], as_records(texts, "\0"))
    return folder, json.loads((folder / "tokenizer.json").read_bytes())["model"]


def compare_loaded(h, name, folder, old, texts):
    new = AutoTokenizer.from_pretrained(folder)
    expected = new(texts, verbose=False)["input_ids"]
    h.compare(f"{name}, in AutoTokenizer", texts, h.encode(["-v", folder], texts, ["ids"]), ([ids] for ids in expected))
    h.compare(
        f"{name}, its chat template and end",
        [name],
        [(new.chat_template, new.eos_token)],
        [(old.chat_template, old.eos_token or new.eos_token)],
    )
    return new, expected


def check_new(h, base, old, corpus, texts):
    size, name = 3000 if h.args.sample else 30000, f"trained from {base}"
    folder, got = train(h, base, [f"--size={size}", f"--add-token={','.join(RESERVED)}"], corpus)
    theirs = old.train_new_from_iterator([corpus], size, new_special_tokens=RESERVED, show_progress=False)
    model = json.loads(theirs.backend_tokenizer.to_str())["model"]
    h.compare(f"{name}, ids", range(size), got["vocab"].items(), sorted(model["vocab"].items(), key=lambda e: e[1]))
    h.compare(f"{name}, merges", model["merges"], got["merges"], model["merges"])
    _, rows = compare_loaded(h, name, folder, old, texts)
    h.compare(f"{name}, rows", texts, rows, theirs(texts, verbose=False)["input_ids"])


def check_extended(h, base, old, corpus, texts):
    name, before = f"{base} extended", old.get_vocab()
    folder, got = train(h, base, ["--add=1000"], corpus)
    after = compare_loaded(h, name, folder, old, texts)[0].get_vocab()
    h.compare(f"{name}, old ids", before, map(after.get, before), before.values())
    merging = Tokenizer.from_str(json.dumps({"model": got | {"ignore_merges": False}})).model
    added = sorted(after.keys() - before.keys(), key=after.get)
    reached = ([token.id for token in merging.tokenize(piece)] for piece in added)
    h.compare(f"{name}, new tokens by merges", added, reached, ([max(before.values()) + 1 + n] for n in range(1000)))


def check_bpe_training(h):
    texts = mixes(24, 1000, [*AWKWARD, *RESERVED, "<|endoftext|>", "<|im_start|>"])
    corpus = texts + [line for lines in h.corpora.values() for line in sample(lines, 20000) if "\0" not in line]
    for base in base_folders(h):
        # In transformers 5, AutoTokenizer drops steps that some models' files have.
        old = PreTrainedTokenizerFast.from_pretrained(base)
        check_new(h, base, old, corpus, texts)
        check_extended(h, base, old, corpus, texts)
