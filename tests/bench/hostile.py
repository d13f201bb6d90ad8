"""Inputs that invite quadratic time, at one size and at ten times that."""

import itertools
import json
import string

from bench.filter import usage
from bench.timing import figures
from data_sources import encoder_folder


def front_slot(word):
    """For a word of five bytes, as FRONT_HASH in src/token/fast/engine.h has it."""
    packed = int.from_bytes(word, "little") ^ (2**40 - 1)
    return (packed % 2**32 * 0x9E3779B1 + (packed >> 32) * 0x85EBCA77) % 2**32 >> 17


def colliding_words():
    words = map(bytes, itertools.product(string.ascii_lowercase.encode(), repeat=5))
    return [word.decode() for word in words if front_slot(word) < 8]


def cases(b):
    """Each one's name, arguments, and a function from a scale of 1 or 10 to one line."""
    english, colliding = " ".join(b.corpora["english"]), " ".join(colliding_words()) + " "
    unlimited = b.write("unlimited.yaml", ["max-word-length: none"])
    prefixes = b.write("prefixes.txt", ["[UNK]", "[CLS]", "[SEP]", "a", "##a", "##" + "a" * 1000 + "b"])
    nested = "[" * 250 + "]" * 250

    def long_word(n):
        return "".join(filter(str.isalpha, english[: 2 * 10**6 * n]))[: 10**6 * n]

    return [
        ("a million combining marks", [], lambda n: "a" + "\u0301\u0316" * 50000 * n + "\u302e"),
        ("one 100 MB word", [], lambda n: "a" * 10**7 * n),
        ("a 10 MB word, BPE", ["-v", encoder_folder(b.args.encoders, "FacebookAI/roberta-base")], long_word),
        ("the same, Unigram", ["-v", encoder_folder(b.args.encoders, "FacebookAI/xlm-roberta-base")], long_word),
        ("a 100 MB line of English, `--offsets`", ["--offsets"], lambda n: (english * 3)[: 10**7 * n]),
        ("the same, `chunk -n 128`", ["chunk", "-n128"], lambda n: (english * 3)[: 10**7 * n]),
        ("words that collide in the front table", [], lambda n: colliding * 100 * n),
        ("long shared prefixes, no word limit", ["-c", unlimited, "-v", prefixes], lambda n: "a" * 50000 * n),
        (
            "nested JSON",
            ["-ijsonl", "--text=t"],
            lambda n: json.dumps({"t": "a"})[:-1] + f',"x":[{",".join([nested] * 4000 * n)}]}}',
        ),
    ]


def hostile(b):
    rows = {}
    for name, args, line in cases(b):
        files = {n: b.write(f"hostile-{n}", [line(n)]) for n in (1, 10)}
        vocab = args[-1] if "-v" in args else None
        s = b.medians({n: b.wptok(*args, path, vocab=vocab) for n, path in files.items()}, runs=3)
        rows[name] = f"{s[10]:.2f} s, {s[10] / s[1]:.1f}×"
        if "--offsets" in args:
            share = usage(b, *args, files[10])[1] * 1e6 / files[10].stat().st_size
            rows["its peak memory, against its size"] = f"{share:.1f}×"
    figures("Hostile input: time against a tenth of it (quadratic would be 100×)", rows)
