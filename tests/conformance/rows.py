"""Pairs, truncation, padding, windows, labels, answers and arrays."""

import itertools
import json
import random

import numpy as np

from conformance.harness import ATTRIBUTES, as_records, load, row_of
from conformance.text import mixes

FIELDS = list(ATTRIBUTES)
STRATEGIES = {"longest": "longest_first", "first": "only_first", "second": "only_second"}


def pairs_of(seed, count):
    texts = [text.replace("\t", " ") for text in mixes(seed, 2 * count)]
    return list(zip(texts[::2], texts[1::2], strict=True))


def encodable(tokenizer, inputs):
    """The inputs that HF does not refuse, each with its encoding."""
    for texts in inputs:
        try:
            yield texts, tokenizer.encode(*texts)
        except Exception as error:
            if "Truncation error" not in str(error):
                raise


def check_truncation(h):
    folder = h.berts["bert-base-uncased"]
    tokenizer, pairs = load(folder / "tokenizer.json"), pairs_of(1, 600)
    shapes = [(1, "longest"), *((2, rule) for rule in STRATEGIES)]
    for (count, rule), length, side in itertools.product(shapes, (4, 15, 16, 41), ("right", "left")):
        tokenizer.enable_truncation(length, strategy=STRATEGIES[rule], direction=side)
        tokenizer.enable_padding(length=length, direction=side)
        inputs, encodings = zip(*encodable(tokenizer, (pair[:count] for pair in pairs)), strict=True)
        args = ["-n", str(length), "--truncate", rule, "--truncate-side", side, "--pad-side", side]
        args += ["--pair"] * (count == 2)
        got = h.encode(["-v", folder / "vocab.txt", *args], ["\t".join(texts) for texts in inputs], FIELDS)
        h.compare(" ".join(args), inputs, got, (row_of(e, FIELDS) for e in encodings))


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def windows_of(tokenizer, texts, length, overlap):
    """HF's windows, made from whole encodings: its encode() stops reading early."""
    *fixed, sliding = (tokenizer.encode(text, add_special_tokens=False) for text in texts)
    sliding.truncate(length - len(texts) - 1 - sum(map(len, fixed)), overlap)
    windows = [tokenizer.post_process(*fixed, part) for part in [sliding, *sliding.overflowing]]
    for window in windows:
        window.pad(length)
    return windows


def check_windows(h):
    folder = h.berts["bert-base-uncased"]
    tokenizer, fields = load(folder / "tokenizer.json"), [f for f in FIELDS if f != "sequences"]
    for first, length, overlap in itertools.product(([], ["Which one?"]), (12, 31), (0, 1, 5)):
        inputs = [[*first, text] for text in mixes(3, 300)]
        args = ["-i", "jsonl", "--text", ",".join(f"t.{n}" for n in range(len(first) + 1))]
        args += ["-n", str(length), "--overlap", str(overlap)]
        rows = h.rows(["-v", folder, *args, "-F", ",".join(fields)], json_lines({"t": texts} for texts in inputs))
        got = ([row[:-2] for row in group] for _, group in itertools.groupby(rows, lambda row: row[-2]))
        expected = ([row_of(w, fields) for w in windows_of(tokenizer, texts, length, overlap)] for texts in inputs)
        h.compare(" ".join(args), inputs, got, expected)


def aligned(words, tags, align):
    for n, word in enumerate(words):
        later = word is not None and word == words[n - 1]
        yield (
            -100
            if word is None or (later and align == "first")
            else tags[word] + (later and align == "bio" and tags[word] == 1)
        )


def check_labels(h):
    folder, rng, names = h.berts["bert-base-cased"], random.Random(4), ["O", "B-x", "I-x"]
    tokenizer, words = load(folder / "tokenizer.json"), [text[:9] for text in mixes(4, 3000)]
    tokenizer.enable_truncation(24)
    sentences = [rng.choices(words, k=rng.randrange(1, 9)) for _ in range(2000)]
    tags = [rng.choices(range(3), k=len(sentence)) for sentence in sentences]
    data = json_lines({"w": w, "t": [names[n] for n in t]} for w, t in zip(sentences, tags, strict=True))
    encodings = tokenizer.encode_batch(sentences, is_pretokenized=True)
    for align in "first", "all", "bio":
        args = ["-v", folder, "-i", "jsonl", "--text", "w", "--label", "t", "--labels", ",".join(names)]
        got = h.rows([*args, "--align", align, "-n24", "--no-pad", "-Fids,words"], data)
        expected = (
            [e.ids, e.word_ids, list(aligned(e.word_ids, t, align))] for e, t in zip(encodings, tags, strict=True)
        )
        h.compare(f"labels, --align {align}", sentences, got, expected)


def check_answers(h):
    folder, rng = h.berts["bert-base-uncased"], random.Random(5)
    tokenizer, records, expected = load(folder / "tokenizer.json"), [], []
    for _ in range(500):
        words = rng.choices(["naïve", "東京", "unaffable", "🚲", "of", "1,5"], k=30)
        first = rng.randrange(28)
        start, answer = len("".join(word + " " for word in words[:first])), " ".join(words[first : first + 2])
        records.append({"q": "Why?", "c": " ".join(words), "start": start, "answer": answer})
        windows = windows_of(tokenizer, ["Why?", " ".join(words)], 24, 4)
        places = ([w.char_to_token(at, 1) for at in (start, start + len(answer) - 1)] for w in windows)
        expected.append([[0, 0] if None in place else place for place in places])
    args = ["-v", folder, "-i", "jsonl", "--text", "q,c", "--answer", "start,answer", "-n24", "--overlap=4", "-Frecord"]
    groups = itertools.groupby(h.rows(args, json_lines(records)), lambda row: row[0])
    h.compare("answers", records, ([row[-2:] for row in group] for _, group in groups), expected)


def check_arrays(h):
    folder, path, texts = h.berts["bert-base-uncased"], h.scratch / "rows.npy", mixes(6, 500)
    tokenizer = load(folder / "tokenizer.json")
    tokenizer.enable_truncation(16)
    tokenizer.enable_padding(length=16)
    for dtype, fields in itertools.product(
        ("int32", "int64", "uint16"), (["ids"], ["offsets"], ["ids", "mask", "offsets"])
    ):
        args = ["-v", folder, "-qz", "-n16", "-fnpy", "-o", path, "--dtype", dtype, "-F", ",".join(fields)]
        h.run(args, as_records(texts, "\0"))
        array = np.load(path, mmap_mode="r")
        columns = [array[name] for name in array.dtype.names] if len(fields) > 1 else [array]
        got = ([column[n].tolist() for column in columns if column.dtype == dtype] for n in range(len(array)))
        h.compare(f"npy, {dtype}, {fields}", texts, got, (row_of(e, fields) for e in tokenizer.encode_batch(texts)))
