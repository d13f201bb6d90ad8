"""wptok beside every rival, on every kind of text."""

import json
import random
import statistics
import subprocess
import time
from itertools import zip_longest

from bench.rival import RIVALS, WORDPIECE_ONLY, digests
from bench.timing import cpu_time, rival, run_on, table
from data_sources import encoder_folder, llm_folders, rank_files

# Rivals first run on this share of the lines. Those within OUTCLASSED of the best then run on all.
TRIAL = 20
OUTCLASSED = 1.6


def regroup(items, size):
    return [" ".join(items[at : at + size]) for at in range(0, len(items), size)]


def unrepeated_words(words):
    """Compounds of two real words, so that they split as rare words do."""
    rng, stems = random.Random(1), sorted({w.lower() for w in words if w.isalpha() and w.isascii() and 2 < len(w) < 8})
    return list(dict.fromkeys(rng.choice(stems) + rng.choice(stems) for _ in range(800000)))


def wordpiece_workloads(b):
    """Each one's name, model and lines."""
    words = " ".join(b.corpora["english"]).split()
    return [
        ("english", b.model(), b.corpora["english"]),
        ("multilingual", b.model("bert-base-multilingual-cased"), b.corpora["multilingual"]),
        ("chinese", b.model("bert-base-chinese"), b.corpora["chinese"]),
        ("messy", b.model(), b.corpora["messy"]),
        ("short lines", b.model(), regroup(words, 10)),
        ("no word repeats", b.model(), regroup(unrepeated_words(words), 80)),
    ]


def encoder_workloads(b):
    for name in "FacebookAI/roberta-base", "answerdotai/ModernBERT-base", "FacebookAI/xlm-roberta-base":
        for corpus in "english", "multilingual", "chinese":
            yield corpus, encoder_folder(b.args.encoders, name), b.corpora[corpus]
    for folder in llm_folders(b.args.llms):
        for corpus in "english", "multilingual", "chinese":
            yield corpus, folder, b.corpora[corpus]


def trial(b, model, lines):
    """Each rival's MB/s, and how many of its lines differ from wptok's. One that fails is absent."""
    path, results = b.write("trial.txt", lines[: len(lines) // TRIAL]), {}
    command = [b.args.wptok, "-qFids", "--no-special", "-v", model / "tokenizer.json", path]
    ours = digests(map(int, line.split()) for line in run_on(2, command, capture_output=True).stdout.splitlines())
    for name in b.args.rivals or RIVALS:
        if name in WORDPIECE_ONLY and not (model / "vocab.txt").exists():
            continue
        try:
            seconds = rival(name, model, path, 1, 0, b.scratch / "digests")()
        except subprocess.CalledProcessError:
            continue
        theirs = json.loads((b.scratch / "digests").read_text())
        results[name] = path.stat().st_size / seconds / 1e6, sum(x != y for x, y in zip_longest(ours, theirs))
    return results


def race(b, title, model, lines):
    tried, path = trial(b, model, lines), b.write("race.txt", lines)
    best = max(rate for rate, _ in tried.values())
    names = [name for name, (rate, _) in tried.items() if rate * OUTCLASSED > best]
    whole, start_up = (b.wptok("-fbin", file, vocab=model / "tokenizer.json") for file in (path, b.one_line))
    whole()  # this fills the cache
    ours, leads = [], {name: [] for name in names}
    for _ in range(max(1, b.args.runs // 3)):
        for name in names:
            before, theirs, after = whole(), rival(name, model, path)(), whole()
            ours.append((before + after) / 2 - start_up())
            leads[name].append(theirs / ours[-1])
    lead, name = min((statistics.median(ratios), name) for name, ratios in leads.items())
    others = ", ".join(f"{n} {rate:.0f}" + f" ({wrong} wrong)" * (wrong > 0) for n, (rate, wrong) in tried.items())
    return [
        model.name,
        title,
        f"{path.stat().st_size / statistics.median(ours) / 1e6:.0f}",
        f"{lead:.1f}×",
        name,
        others,
    ]


def rivals(b):
    header = ["Model", "Text", "MB/s", "Lead", "Over", f"Each rival's MB/s on the first 1/{TRIAL}"]
    table("Rivals", header, (race(b, *workload) for workload in [*wordpiece_workloads(b), *encoder_workloads(b)]))


def openai_row(b, name, path):
    one_line = cpu_time([b.args.wptok, "-v", path, b.one_line])
    first, row = one_line(), [name]
    for text in "english", "multilingual", "chinese":
        ours = b.wptok("-fbin", b.files[text], vocab=path)
        ours()  # this fills the cache
        row.append(f"{b.ratio(rival('openai', name, b.files[text]), ours, 3):.0f}×")
    return [*row, f"{b.medians({0: one_line}, 51)[0] * 1e3:.1f}", f"{first * 1e3:.0f}"]


def openai(b):
    files = rank_files(b.args.llms, b.scratch / "openai")
    time.sleep(2.1)  # until they are old enough to be cached
    header = ["Encoding", "english", "multilingual", "chinese", "One line, in ms", "First run"]
    table("Lead over tiktoken on OpenAI's encodings", header, (openai_row(b, *item) for item in files.items()))
