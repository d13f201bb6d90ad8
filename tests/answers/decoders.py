"""Each decoder, with tokens at the edges of its rules. A model's tokens are those of its chosen lists."""

import itertools
import json

from answers import spm
from answers.models import BYTE_TOKENS, BYTES, UNMARK, as_bytes, metaspace, numbered, replace, sequence, step, tokenizer


def lists(text):
    """Lists of tokens, with | between lists and spaces between tokens. In a token, ␣ is a space."""
    return [[token.replace("␣", " ") for token in row.split()] for row in text.split("|")]


PIECES = lists(
    "##a b ##a | a ## ####a #a a##a | a . ? ! , ; | a ' b | a '␣b a␣'␣b | a n't 'm 's 've 're 'll 'd n'x"
    "| do not a do␣not | a␣.␣.␣? ##. ##␣, | a @@b"
)
MARKS = lists("▁a ▁a | ▁▁a▁ b▁▁b | a ▁ ▁ | ▁ ▁a | _a ␣a _a")
STRIPPED = lists("aaabaaa ab ba b | éééaééé éb bé | bab ␣␣b")
REPLACED = lists("aaa baab | a a | b é▁é A | a.b $0")
SUFFIXED = lists("a</w> b c</w> | a</w>b</w></w> </w> | </ w> | a@@ b@@")
BYTE_LISTS = lists(
    "<0xc3> <0xab> | <0xC3> <0xAB> | <0xc3> <0xAb> a | <0xe2> <0x96> <0x81> | <0xF0> <0x9f> <0x98> <0x80>"
    "| <0xe2> <0x96> a <0x81> | <0x41> <0xff> <0x41> | <0x00> <0x0a> <0x20> | <0xed> <0xa0> <0x80> | <0xc0> <0x80>"
    "| <0X41> <0x4g> <0xG1> <0x4> <0x041> <0x41 <0x41) <0x41>a a<0x41> <0x-1> <0x+A> <0xé> <0x4:> <0x4@> <0x4`> <0x4/>"
    "| ▁ ▁a"
)
EACH_DIGIT = [[f"<0x{digit}1>"] for digit in "234567"] + [[f"<0x4{digit}>" for digit in "0123456789abcdefABCDEF"]]
BROKEN = [
    b"\xc3\xab",
    b"\xe2\x96a",
    b"\xf0\x9f\x98",
    b"\xed\xa0\x80",
    b"\xc0\x80",
    b"\xe0\x80\x80",
    b"\xf4\x90\x80\x80",
]
BYTE_LEVEL = [[BYTES[byte] for byte in row] for row in BROKEN] + lists("Ġa Ġ東 Ġ␣a | Ń ń Ġ\xad")
WHOLE_ALPHABET = [["".join(BYTES[byte] for byte in range(128)), as_bytes("".join(map(chr, range(128, 2048, 15))))]]


def strip(content, start, stop):
    return step("Strip", content=content, start=start, stop=stop)


def series(*steps):
    return sequence("decoders", *steps)


DECODERS = {
    "none": (None, PIECES[:2]),
    "empty-sequence": (series(), PIECES[:2]),
    "wordpiece": (step("WordPiece", prefix="##", cleanup=True), PIECES),
    "wordpiece-untidy": (step("WordPiece", prefix="@@", cleanup=False), PIECES),
    **{f"metaspace-{scheme}": (metaspace(scheme), MARKS) for scheme in ("always", "first", "never")},
    "metaspace-underscore": (metaspace("always") | {"replacement": "_"}, MARKS),
    "strip-start": (strip("a", 2, 0), STRIPPED),
    "strip-stop": (strip("a", 0, 2), STRIPPED),
    "strip-wide": (strip("é", 1, 2), STRIPPED),
    "replace-string": (replace("$0", String="aa"), REPLACED),
    "replace-dot": (replace("", String="."), REPLACED),
    "replace-regex": (replace("é", Regex="a+|▁"), REPLACED),
    "replace-empty-match": (replace("-", Regex="a*"), REPLACED),
    "fuse": (series(step("Fuse"), replace("-", String="aa")), REPLACED),
    **{f"bpe-{suffix}": (step("BPEDecoder", suffix=suffix), SUFFIXED) for suffix in ("</w>", "@@")},
    "byte-fallback": (step("ByteFallback"), BYTE_LISTS),
    "byte-digits": (step("ByteFallback"), EACH_DIGIT),
    # The second step shows where the tokens of the first end.
    "byte-tokens": (series(step("ByteFallback"), step("WordPiece", prefix="##", cleanup=False)), BYTE_LISTS[:7]),
    "llama": (series(*UNMARK), BYTE_LISTS[:4] + BYTE_LISTS[-1:] + lists("<0x20> a")),
    "byte-level": (step("ByteLevel", add_prefix_space=True, trim_offsets=True), BYTE_LEVEL + WHOLE_ALPHABET),
}

SPM_TYPES = {"<unk>": spm.UNKNOWN, "<s>": spm.CONTROL, "</s>": spm.CONTROL, "▁u": spm.USER_DEFINED, "▁x": spm.UNUSED}
SPM_TYPES |= dict.fromkeys(["▁", "▁a", "▁▁a▁", "b"], spm.NORMAL) | dict.fromkeys(BYTE_TOKENS, spm.BYTE)
SPM_LISTS = lists(
    "<s> ▁a </s> ▁a | ▁ ▁ ▁a | ▁▁a▁ b | <unk> ▁a <unk> | ▁u ▁x | <0xC3> <0xAB> ▁a | <0xE2> <0x96> <0x41> <0x20>"
)


def sentencepiece(prefix, cleanup):
    entries = ((1, spm.message([(1, piece), (2, -1.0), (3, kind)])) for piece, kind in SPM_TYPES.items())
    trainer, normalizer = spm.message([(3, spm.UNIGRAM), (35, True)]), spm.message([(3, prefix), (4, cleanup)])
    return spm.message([*entries, (2, trainer), (3, normalizer)])


def tokens_of(rows):
    return list(dict.fromkeys(itertools.chain(*rows)))


def short_lists(chosen):
    """Every list of up to two of the tokens, and of three of the first dozen."""
    tokens = tokens_of(chosen)
    return [[], *zip(tokens), *itertools.product(tokens, repeat=2), *itertools.product(tokens[:12], repeat=3)]


def cases():
    """The name, the model's file, its ids, and the chosen lists."""
    for name, (decoder, chosen) in DECODERS.items():
        ids = numbered(["<unk>", *tokens_of(chosen)])
        model = tokenizer(step("WordLevel", unk_token="<unk>", vocab=ids), decoder=decoder, tokens=[])
        yield name, json.dumps(model).encode(), ids, chosen
    for prefix, cleanup in itertools.product((0, 1), repeat=2):
        yield f"prefix-{prefix}-cleanup-{cleanup}.model", sentencepiece(prefix, cleanup), numbered(SPM_TYPES), SPM_LISTS
