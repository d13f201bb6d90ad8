"""Small made-up SentencePiece .model files, and texts for each."""

import struct

from answers.models import BYTE_TOKENS, CHARSMAP, EVERYTHING, Dice, bpe, marked, pieces, samples, text

NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)
UNIGRAM, BPE = 1, 2


def varint(number):
    return bytes([number & 0x7F | 0x80]) + varint(number >> 7) if number > 0x7F else bytes([number])


def message(fields):
    """Protocol Buffers' wire format, from pairs of a field's number and its value."""
    out = b""
    for number, value in fields:
        value = value.encode() if isinstance(value, str) else value
        if isinstance(value, bytes):
            out += varint(number * 8 + 2) + varint(len(value)) + value
        elif isinstance(value, float):
            out += varint(number * 8 + 5) + struct.pack("<f", value)
        else:
            out += varint(number * 8) + varint(value)
    return out


def model(dice, kind, fallback=False, unused=False, suffix=False, charsmap=b"", prefix=True, cleanup=True):
    """Few different scores make for ties, and tenths for sums that round."""
    normal = bpe(dice, marked)["vocab"] if kind == BPE else pieces(dice, samples(marked))
    types = dict.fromkeys(normal, NORMAL)
    types |= {piece: UNUSED for piece in types if unused and dice.below(5) == 0}
    types = {"<unk>": 0, "<s>": 0, "</s>": 0} | types | {"<unk>": UNKNOWN, "<s>": CONTROL, "</s>": CONTROL}
    types |= dict.fromkeys(["[MASK]", "ﬁn", "▁▁▁"], USER_DEFINED) | dict.fromkeys(BYTE_TOKENS * fallback, BYTE)
    entries = ([(1, piece), (2, -dice.below(30) / 10), (3, kind)] for piece, kind in types.items())
    trainer = message([(3, kind), (24, suffix), (35, fallback)])
    normalizer = message([(2, charsmap), (3, prefix), (4, cleanup)])
    return message([*((1, message(entry)) for entry in entries), (2, trainer), (3, normalizer)])


MODELS = {
    "t5.model": lambda dice: model(dice, UNIGRAM, charsmap=CHARSMAP),
    "unigram-bytes.model": lambda dice: model(dice, UNIGRAM, fallback=True, unused=True, cleanup=False),
    "unigram-suffix.model": lambda dice: model(dice, UNIGRAM, suffix=True),
    "llama.model": lambda dice: model(dice, BPE, fallback=True, cleanup=False),
    "gemma.model": lambda dice: model(dice, BPE, fallback=True, prefix=False, cleanup=False),
    "bpe-charsmap.model": lambda dice: model(dice, BPE, charsmap=CHARSMAP),
    "bpe-unused.model": lambda dice: model(dice, BPE, unused=True),
}


def make(name):
    """The file, and its texts. In the longest, Unigram's sums outgrow their precision."""
    dice = Dice(name)
    long = " ".join(text(dice) for _ in range(600)) * 12
    return MODELS[name](dice), [*(text(dice) for _ in range(16)), long, f"  {EVERYTHING}▁ ", "", " "]
