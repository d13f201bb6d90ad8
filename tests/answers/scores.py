"""A Unigram model whose scores need every digit, in each form that a file may have them."""

import json
import struct
from decimal import Decimal

from answers.models import Dice, step, tokenizer

EDGES = "0 -0.0 -1 2.5 -0.1 -0.30000000000000004 -1e-7 -1.2345678901234567E+30 -9007199254740993.0 -1e22 -1e23"
LONG = "-12.345678901234567891 -1.2345678901234567891234 -18446744073709551615.5 -1.8446744073709551616"
TINY = "-8.778508825954293e-212 -5.107965496947616e-179 -8.087316764955944e-56"


def spellings():
    dice = Dice("scores")
    yield from f"{EDGES} {LONG} {TINY}".split()
    for _ in range(40):
        score = -(dice.below(2**30) * 2**23 + dice.below(2**23)) / 2**49
        # SentencePiece's scores have single precision, and Hugging Face's trainer's double.
        yield from map(repr, (score, struct.unpack("f", struct.pack("f", score))[0]))


def model():
    entries = ", ".join(f'["p{n}", {score}]' for n, score in enumerate(spellings()))
    return json.dumps(tokenizer(step("Unigram", unk_id=0, vocab=None), tokens=[])).replace(
        '"vocab": null', f'"vocab": [{entries}]'
    )


def as_hugging_face(number):
    """It takes the digits that fit 64 bits and scales them, and so rounds twice."""
    sign, digits, exponent = Decimal(number).as_tuple()
    whole = int("".join(map(str, digits)))
    while whole >= 2**64:
        whole, exponent = whole // 10, exponent + 1
    scale = float(f"1e{abs(exponent)}")
    return (-1) ** sign * (float(whole) * scale if exponent >= 0 else float(whole) / scale)


def read(text):
    """The scores of a tokenizer.json. Recording checks this against Hugging Face's own reader."""
    vocab = json.loads(text, parse_float=as_hugging_face, parse_int=as_hugging_face)["model"]["vocab"]
    return [repr(score) for _, score in vocab]


MODEL = model()
