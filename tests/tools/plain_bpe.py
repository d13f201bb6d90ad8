"""Learn BPE the slow and plain way: plain_bpe.py SIZE SPECIAL... <corpus.

The corpus has only small letters, single spaces and line ends. It prints what
jq -c '.model | [.vocab, .merges]' does.
"""

import json
import re
import sys
from collections import Counter
from itertools import pairwise


def join(word, pair):
    joined = []
    for symbol in word:
        if joined and (joined[-1], symbol) == pair:
            joined[-1] += symbol
        else:
            joined.append(symbol)
    return joined


def main(size, *specials):
    alphabet = map(chr, [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x144)])
    vocab, merges = {token: n for n, token in enumerate([*specials, *alphabet])}, []
    words = [list(word.replace(" ", "Ġ")) for word in re.findall(" ?[a-z]+", sys.stdin.read())]
    while len(vocab) < int(size) and (counts := Counter(pair for word in words for pair in pairwise(word))):
        pair = min(counts, key=lambda pair: (-counts[pair], vocab[pair[0]], vocab[pair[1]]))
        vocab.setdefault("".join(pair), len(vocab))
        merges.append(pair)
        words = [join(word, pair) for word in words]
    print(json.dumps([vocab, merges], ensure_ascii=False, separators=(",", ":")))


main(*sys.argv[1:])
