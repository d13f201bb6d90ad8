"""Single texts: every character, random mixes, and real corpora."""

import random

from tokenizers import BertWordPieceTokenizer

from conformance.harness import load

SCALARS = [chr(c) for c in range(0x110000) if not 0xD800 <= c <= 0xDFFF]
KINDS = [
    "\u0300\u0301\u0323\u0334\u0344\u0345\u05b8\u0f73\u0f71\u302e\u1b44\U0001d165\U0001d15e\u1ab0\u0dda\u08d4",
    "\x01\x0b\x0c\x1c\x7f\x85\xad\u200b\u200d\ufeff\ufffd\ue000\u0600\u08e2\U000e0001\u0378",
    "東京语\uf900\u3400\U00020000\U0002b820\U0002b920\U0002f800がパ한국",
    ["[MASK]", "[SEP]", "[CLS]", "[UNK]", "[PAD]", "[mask]", "[MASK", "<mask>", "</s>", "##", "[unused1]"],
    ["the", "Hello", "unaffable", "İstanbul", "ΣΟΦΟΣ", "naïve", "Straße", "Москва", "ﬁn", "ǅ", "x", "12", "19.05"],
    ".,'$_-≠’。\u037e\u1fef\u2e43\u166d«😀",
    "   \t\n\r\xa0\u2003\u2028\u3000",
]


def mixes(seed, count, extra=()):
    rng = random.Random(seed)
    kinds = [*KINDS, *[extra] * (2 if extra else 0)]

    def fragment():
        if rng.random() < 0.02:
            return rng.choice(["a", "é", "я", "한", "e\u0301", "a\u200b"]) * rng.choice([15, 16, 33, 34, 99, 100, 101])
        return rng.choice(SCALARS[1:0x3000] if rng.random() < 0.05 else rng.choice(kinds))

    return ["".join(fragment() for _ in range(rng.randrange(30))) for _ in range(count)]


def vocab_args(folder):
    # The Chinese vocabulary has no capitals, but is published as cased.
    return ["-v", folder / "vocab.txt", *["--cased"] * ("bert-base-chinese" in str(folder))]


def scalar_texts(scalars):
    groups = (scalars[at : at + 32] for at in range(0, len(scalars), 32))
    return [" ".join(f"a{c}b {c}" for c in group) for group in groups]


def chosen_scalars(h):
    """A sample keeps the planes that have anything but ideographs and private use."""
    return [c for c in SCALARS[1:] if not h.args.sample or c < "\U00020000" or "\U000e0000" <= c < "\U000e0200"]


def check_scalars(h):
    texts = scalar_texts(chosen_scalars(h))
    for name, folder in h.berts.items():
        args, tokenizer = vocab_args(folder), load(folder / "tokenizer.json")
        h.compare_texts(f"{name}, every scalar value", args, tokenizer, texts)
        h.compare_texts(f"{name}, NUL", args, tokenizer, scalar_texts(["\0"]))

    # Real models map most characters to [UNK], which would hide a wrong mapping.
    letters = [c for c in SCALARS[0x21:0x2F800] if not c.isspace()]
    entries = ["[UNK]", "[CLS]", "[SEP]", *letters, *("##" + c for c in letters)]
    path = h.scratch / "letters.txt"
    path.write_text("\n".join(entries), encoding="utf-8")
    tokenizer = BertWordPieceTokenizer({entry: n for n, entry in enumerate(entries)}, lowercase=True)
    h.compare_texts(
        "a vocabulary of all letters", ["-v", path, "--uncased"], tokenizer, scalar_texts(SCALARS[1:0x30000])
    )


def check_mixes(h):
    for seed, (name, folder) in enumerate(h.berts.items()):
        args, tokenizer = vocab_args(folder), load(folder / "tokenizer.json")
        h.compare_texts(f"{name}, random mixes", args, tokenizer, mixes(seed, 5000 if h.args.sample else 20000))
        for case, accents in ("--cased", "--strip-accents"), ("--uncased", "--keep-accents"):
            tokenizer.normalizer.lowercase = case == "--uncased"
            tokenizer.normalizer.strip_accents = accents == "--strip-accents"
            tokenizer.encode_special_tokens = True
            options = [case, accents, "--split-special"]
            h.compare_texts(f"{name} {' '.join(options)}", args[:2] + options, tokenizer, mixes(seed, 3000))


def check_corpora(h):
    for corpus, lines in h.corpora.items():
        for name, folder in h.berts.items():
            h.compare_texts(f"{name}, {corpus}", vocab_args(folder), load(folder / "tokenizer.json"), lines)
