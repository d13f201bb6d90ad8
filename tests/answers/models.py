"""Small made-up models of every family, and texts for each. They are the same on every run."""

import base64
import itertools

from tools.charsmap import build as build_charsmap

PROSE = "the kite kites Red red unable naïve Straße it's I'll 12 3456 мир Мир 東京 한국 ﬁn ½ İ ΣΟΣ क्षि"
WORDS = PROSE.split()
ODDS = [*".,!?-_'$≠…😀", "``", "e\u0301", "\u0323\u0301", "\u200b", "\x01", "\xad", "▁", "<s>", " <mask>", "[MASK]"]
SPACES = [" "] * 9 + ["", "", "", "  ", "    ", "\t", "\n", " \n", "\r\n", "\xa0", "\u3000"]
CHARSMAP = build_charsmap({"\t": " ", "\n": " ", "\x01": "", "\xa0": " ", "ﬁ": "fi", "½": "1⁄2", "e\u0301": "é"})
PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
BYTES = {b: chr(b) for b in PRINTABLE} | {b: chr(256 + n) for n, b in enumerate(sorted(set(range(256)) - {*PRINTABLE}))}


class Dice:
    """Python does not promise that its own choices stay the same."""

    def __init__(self, seed):
        self.state = int.from_bytes(seed.encode(), "little") % 2**61

    def below(self, bound):
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self.state >> 33) % bound

    def pick(self, items):
        return items[self.below(len(items))]

    def shuffled(self, items):
        return sorted(items, key=lambda _: self.below(2**30))


def text(dice, extra=()):
    kinds = [WORDS, WORDS, WORDS, ODDS, *[extra] * bool(extra)]
    parts = (dice.pick(SPACES) + dice.pick(dice.pick(kinds)) for _ in range(dice.below(7)))
    return "".join(parts) + dice.pick(["", "", "", " ", "\n"])


def step(kind, **settings):
    return {"type": kind, **settings}


def sequence(key, *steps):
    return step("Sequence", **{key: list(steps)})


def added(content, **flags):
    names = ["special", "normalized", "single_word", "lstrip", "rstrip"]
    return {"id": 0, "content": content, **dict.fromkeys(names, False), **flags}


def numbered(tokens):
    return {token: n for n, token in enumerate(dict.fromkeys(tokens))}


def as_bytes(word):
    return "".join(BYTES[b] for b in word.encode())


def samples(spell):
    """Words as the model will see them. Some characters are left for it not to know."""
    words = [*WORDS, *ODDS, *map(str.lower, WORDS), "naive", "  ", "\n"]
    return [spell(space + word) for word in words for space in ("", " ") if word not in ("한국", "😀", "≠")]


def pieces(dice, words):
    cuts = ((word, dice.below(len(word))) for word in words for _ in range(3))
    return [*"".join(words), *(word[at : at + 2 + dice.below(4)] for word, at in cuts)]


def wordpiece(dice, spell=str):
    vocab = numbered(["<unk>", "<s>", "</s>", *(m + p for p in pieces(dice, samples(spell)) for m in ("", "##"))])
    return step("WordPiece", unk_token="<unk>", continuing_subword_prefix="##", max_input_chars_per_word=9, vocab=vocab)


def word_level(_, spell=str):
    return step("WordLevel", unk_token="<unk>", vocab=numbered(["<unk>", "<s>", "</s>", *samples(spell)]))


def bpe(dice, spell=str, alphabet=(), first=(), **settings):
    """Each sample word is merged in a random order, so that the merges compete."""
    prefix, suffix = settings.get("continuing_subword_prefix", ""), settings.get("end_of_word_suffix", "")
    tokens, merges = ["<unk>", "<s>", "</s>", *alphabet, *map("".join, first)], list(first)
    for word in dice.shuffled(samples(spell)):
        parts = [prefix * (n > 0) + c + suffix * (n == len(word) - 1) for n, c in enumerate(word)]
        tokens += parts
        while len(parts) > 1 and dice.below(8):
            at = dice.below(len(parts) - 1)
            merges.append((parts[at], parts[at + 1]))
            parts[at : at + 2] = [parts[at] + parts[at + 1][len(prefix) :]]
            tokens.append(parts[at])
        tokens += [word] * settings.get("ignore_merges", False)
    return step("BPE", vocab=numbered(tokens), merges=list(dict.fromkeys(merges)), **settings)


def byte_bpe(dice, **settings):
    return bpe(dice, as_bytes, BYTES.values(), **settings)


def marked(word):
    return word.replace(" ", "▁")


def unigram(dice, spell=marked):
    """Few different scores make for many ties."""
    entries = dict.fromkeys(["<unk>", "<s>", "</s>", *pieces(dice, samples(spell))])
    return step("Unigram", unk_id=0, vocab=[[entry, -1 - dice.below(9) / 2] for entry in entries])


def bert_normalizer(lowercase):
    return step("BertNormalizer", clean_text=True, handle_chinese_chars=True, strip_accents=None, lowercase=lowercase)


def byte_level(prefix=False, regex=True):
    return step("ByteLevel", add_prefix_space=prefix, trim_offsets=True, use_regex=regex)


def metaspace(scheme, split=True):
    return step("Metaspace", replacement="▁", prepend_scheme=scheme, split=split)


def replace(content, **pattern):
    return step("Replace", pattern=pattern, content=content)


ENDS = {"cls": ["<s>", 1], "sep": ["</s>", 2]}
SPECIALS = [added("<s>", special=True), added("</s>", special=True), added("<mask>", special=True, lstrip=True)]
PHRASES = [added("the kite", normalized=True), added("red", single_word=True), added("12", rstrip=True)]
WORDPIECE_DECODER = step("WordPiece", prefix="##", cleanup=True)
PRECOMPILED = step("Precompiled", precompiled_charsmap=base64.b64encode(CHARSMAP).decode())
BEHAVIORS = ["Removed", "Isolated", "Contiguous", "MergedWithPrevious", "MergedWithNext"]

NORMALIZERS = [
    *map(step, ["NFC", "NFD", "NFKC", "NFKD", "Lowercase", "StripAccents"]),
    step("Strip", strip_left=True, strip_right=False),
    step("Strip", strip_left=False, strip_right=True),
    replace('"', String="``"),
    replace(" ", Regex=" {2,}"),
    PRECOMPILED,
]
PRE_TOKENIZERS = [
    *map(step, ["BertPreTokenizer", "Whitespace", "WhitespaceSplit"]),
    *(step("Punctuation", behavior=behavior) for behavior in BEHAVIORS),
    *(step("Digits", individual_digits=each) for each in (False, True)),
    metaspace("never"),
    *(step("CharDelimiterSplit", delimiter=delimiter) for delimiter in " e"),
]


def tokenizer(model, normalizer=None, pre_tokenizer=None, post_processor=None, decoder=None, tokens=SPECIALS):
    stages = {"normalizer": normalizer, "pre_tokenizer": pre_tokenizer, "post_processor": post_processor}
    return {"version": "1.0", "added_tokens": tokens, **stages, "decoder": decoder, "model": model}


def bert(dice, lowercase, tokens=SPECIALS):
    splitter, template = step("BertPreTokenizer"), step("BertProcessing", **ENDS)
    return tokenizer(wordpiece(dice), bert_normalizer(lowercase), splitter, template, WORDPIECE_DECODER, tokens)


def roberta(model, prefix=False, normalizer=None, tokens=SPECIALS):
    template = step("RobertaProcessing", trim_offsets=True, add_prefix_space=prefix, **ENDS)
    return tokenizer(model, normalizer, byte_level(prefix), template, byte_level(), tokens)


def many_merges(dice):
    """The merges of the sample words come after 4,900 others."""
    return roberta(byte_bpe(dice, first=list(itertools.product([BYTES[b] for b in range(186, 256)], repeat=2))))


CHAIN = "".join(map(chr, range(0x4E00, 0x4E00 + 3001)))


def chained_merges(dice):
    """Later pairs merge first, so the end of a very long word decides how its start is cut."""
    return tokenizer(bpe(dice, alphabet=CHAIN, first=list(itertools.pairwise(CHAIN))[::-1], unk_token="<unk>"))


def sentencepiece(dice, scheme, split=True):
    normalizer = sequence("normalizers", PRECOMPILED, replace(" ", Regex=" {2,}"))
    return tokenizer(unigram(dice), normalizer, metaspace(scheme, split), None, metaspace(scheme))


def single_steps(n):
    """Each kind of step has a model in which nothing hides it."""
    return lambda dice: tokenizer(
        bpe(dice, unk_token="<unk>"), NORMALIZERS[n % len(NORMALIZERS)], PRE_TOKENIZERS[n % len(PRE_TOKENIZERS)]
    )


STRIPS = [("e", 0, 1), ("▁", 1, 0)]
# An unknown "a" and "b" together would beat the piece "ab", if they scored like known ones.
RARE = [["<unk>", 0], ["<s>", 0], ["</s>", 0], ["ab", -9], ["b", -1]]

LEAD, REST = r"[^\r\n\p{L}\p{N}]?", r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
QWEN = rf"(?i:'s|'t|'re|'ve|'m|'ll|'d)|{LEAD}\p{{L}}+|\p{{N}}{REST}"
BYTE_TOKENS = [f"<0x{byte:02X}>" for byte in range(256)]
UNMARK = [replace(" ", String="▁"), step("ByteFallback"), step("Fuse"), step("Strip", content=" ", start=1, stop=0)]


def split(behavior="Isolated", invert=False, **pattern):
    return step("Split", pattern=pattern, behavior=behavior, invert=invert)


def by_expression(*splits, normalizer=None):
    splitter = sequence("pretokenizers", *splits, byte_level(regex=False))
    return lambda dice: tokenizer(byte_bpe(dice), normalizer, splitter, None, byte_level())


def llama(dice, normalizer, splitter, alphabet=BYTE_TOKENS, first=(), tokens=SPECIALS):
    model = bpe(dice, marked, alphabet, first, unk_token="<unk>", fuse_unk=True, byte_fallback=True)
    return tokenizer(model, normalizer, splitter, None, sequence("decoders", *UNMARK), tokens)


def unigram_fallback(dice):
    model = unigram(dice) | {"byte_fallback": True}
    model["vocab"] += [[token, -20] for token in BYTE_TOKENS[:0xF0]]
    return tokenizer(model, step("Nmt"), metaspace("always"), None, sequence("decoders", *UNMARK))


def clip(dice):
    normalizer = sequence("normalizers", step("NFC"), replace(" ", Regex=r"\s+"), step("Lowercase"))
    words = split("Removed", True, Regex=r"'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+")
    model = byte_bpe(dice, end_of_word_suffix="</w>", unk_token="<unk>")
    splitter = sequence("pretokenizers", words, byte_level())
    return tokenizer(model, normalizer, splitter, None, step("BPEDecoder", suffix="</w>"))


MARK_SPACES = replace("▁", String=" ")
LLAMA_2 = sequence("normalizers", step("Prepend", prepend="▁"), MARK_SPACES)

MODELS = {
    "qwen": by_expression(split(Regex=QWEN), normalizer=step("NFC")),
    "nearly-qwen": by_expression(split(Regex=QWEN.replace(r"|\p{N}|", r"|\p{N}{2}|"))),
    "empty-matches": lambda dice: tokenizer(
        unigram(dice, str), replace("-", Regex=r"\b"), split("MergedWithNext", Regex=r"e*|(?=\d)")
    ),
    **{
        f"split-{behavior}-{invert}": by_expression(split(behavior, invert, Regex=r"\p{Ll}{2}|\s"))
        for behavior in BEHAVIORS
        for invert in (False, True)
    },
    "llama-2": lambda dice: llama(dice, LLAMA_2, None, tokens=[*SPECIALS, added("red", normalized=True)]),
    "mistral": lambda dice: llama(dice, None, metaspace("first", False)),
    "gemma": lambda dice: llama(dice, MARK_SPACES, split("MergedWithPrevious", String=" "), first=[("e", "▁")]),
    "some-bytes": lambda dice: llama(dice, None, metaspace("first", False), BYTE_TOKENS[:0xF0]),
    "unigram-fallback": unigram_fallback,
    "clip": clip,
    "byte-normalizer": lambda dice: tokenizer(byte_bpe(dice), step("ByteLevel"), split(String="Ġ")),
    "bert-uncased": lambda dice: bert(dice, True),
    "bert-cased": lambda dice: bert(dice, False),
    "bert-phrases": lambda dice: bert(dice, True, SPECIALS + PHRASES),
    "word-level": lambda dice: tokenizer(word_level(dice), step("Lowercase"), step("Whitespace")),
    "roberta": lambda dice: roberta(byte_bpe(dice)),
    "roberta-prefix": lambda dice: roberta(byte_bpe(dice), True),
    "modernbert": lambda dice: roberta(byte_bpe(dice), False, step("NFC"), [*SPECIALS, added("  ", normalized=True)]),
    "bpe-many-merges": many_merges,
    "bpe-ignore-merges": lambda dice: roberta(byte_bpe(dice, ignore_merges=True)),
    "bpe-chain": chained_merges,
    "bpe-markers": lambda dice: tokenizer(
        bpe(dice, unk_token="<unk>", fuse_unk=True, continuing_subword_prefix="##", end_of_word_suffix="</w>"),
        pre_tokenizer=step("WhitespaceSplit"),
    ),
    "unigram": lambda dice: sentencepiece(dice, "always"),
    "unigram-first": lambda dice: sentencepiece(dice, "first"),
    "prepend": lambda dice: tokenizer(
        bpe(dice, marked, unk_token="<unk>"),
        sequence("normalizers", step("Prepend", prepend="▁"), replace("▁", String=" ")),
    ),
    "strip": lambda dice: tokenizer(
        unigram(dice),
        pre_tokenizer=metaspace("always"),
        decoder=sequence("decoders", *(step("Strip", content=c, start=a, stop=b) for c, a, b in STRIPS)),
    ),
    "unigram-never": lambda dice: sentencepiece(dice, "never"),
    "unigram-rare": lambda _: tokenizer(step("Unigram", unk_id=0, vocab=RARE)),
    "composition": lambda dice: tokenizer(byte_bpe(dice), step("NFC"), byte_level()),
    "trimmed-spaces": lambda dice: roberta(byte_bpe(dice, first=[("Ġ", "Ġ")]), True),
    "unigram-unsplit": lambda dice: sentencepiece(dice, "always", False),
    **{f"steps-{n}": single_steps(n) for n in range(max(len(NORMALIZERS), len(PRE_TOKENIZERS)))},
}
EVERYTHING = "".join(f"{word}{odd} " for word, odd in zip(WORDS, ODDS, strict=False))
EXTRA_TEXTS = {
    "some-bytes": ["😀한😀<0x41>a"],
    "qwen": ["a\U00031350b 1\U00011f50 I'ſx"],
    "bpe-chain": [CHAIN, CHAIN[1:]],
    "unigram-rare": ["ab"],
    "composition": ["a\u0305\u0301", "a\u0316\u0301"],
}


def make(name):
    """The model as a tokenizer.json, and its texts."""
    dice = Dice(name)
    model = MODELS[name](dice)
    contents = [token["content"] for token in model["added_tokens"]]
    texts = [text(dice, contents) for _ in range(16)] + [" ".join(text(dice, contents) for _ in range(400))]
    return model, [*texts, "red<s>red", "   red", f" {EVERYTHING}--12  ", *EXTRA_TEXTS.get(name, [])]
