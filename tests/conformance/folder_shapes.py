"""Small made-up model folders, of every shape that a class, its files and their keys can take."""

import json
from dataclasses import dataclass

from answers import spm
from answers.models import (
    BYTE_TOKENS,
    BYTES,
    CHARSMAP,
    PRECOMPILED,
    added,
    as_bytes,
    bert_normalizer,
    bpe,
    byte_level,
    marked,
    metaspace,
    numbered,
    pieces,
    replace,
    samples,
    sequence,
    step,
    text,
    tokenizer,
)

CONTRACTIONS = "'s|'t|'re|'ve|'m|'ll|'d"
QWEN = f"(?i:{CONTRACTIONS})|" + r"[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
CLIP = rf"<\|startoftext\|>|<\|endoftext\|>|{CONTRACTIONS}|[\p{{L}}]+|[\p{{N}}]|[^\s\p{{L}}\p{{N}}]+"
BERT, FAIRSEQ, GPT = "[PAD] [UNK] [CLS] [SEP] [MASK]", "<s> <pad> </s> <unk> <mask>", "<|endoftext|>"
ROLES = ["bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token"]
STRANGERS = ["<new>", "[E1]", "Kite", "<|x|>"]


def splitters(*steps):
    return sequence("pretokenizers", *steps)


def normalizers(*steps):
    return sequence("normalizers", *steps)


def split(behavior, invert=False, **pattern):
    return step("Split", pattern=pattern, behavior=behavior, invert=invert)


@dataclass
class Family:
    """`steps` lists what its published files have: pairs of a normalizer and a pre-tokenizer."""

    classes: str
    types: str
    model: str
    specials: str
    template: str
    steps: list
    file: str | None = None


BERTS = [(bert_normalizer(lower) | more, step("BertPreTokenizer")) for lower in (True, False) for more in ({}, {})]
BERTS += [(bert_normalizer(True) | {"strip_accents": False, "handle_chinese_chars": False}, step("BertPreTokenizer"))]
BERTS += [(step("Lowercase"), step("Whitespace"))]
GPT2S = [(None, byte_level()), (None, byte_level()), (None, byte_level(True))]
DIGITS = splitters(step("Digits", individual_digits=True), byte_level())
QWENS = [(step("NFC"), splitters(split("Isolated", Regex=QWEN), byte_level(regex=False)))]
CLIPS = [
    (
        normalizers(step("NFC"), replace(" ", Regex=r"\s+"), step("Lowercase")),
        splitters(split("Removed", True, Regex=CLIP), byte_level()),
    )
]
MARKED = [(PRECOMPILED, splitters(step("WhitespaceSplit"), metaspace("always")))]
MARKED += [(normalizers(PRECOMPILED, replace(" ", Regex=" {2,}")), metaspace("always"))]
LLAMAS = [
    (None, metaspace("first", False)),
    (normalizers(step("Prepend", prepend="▁"), replace("▁", String=" ")), None),
]
GEMMAS = [(replace("▁", String=" "), split("MergedWithPrevious", String=" "))]

# fmt: off
FAMILIES = [
    Family("Bert Bert DistilBert Electra MobileBert ConvBert LayoutLM DPRContextEncoder",
           "bert distilbert electra convbert ernie",
           "wordpiece", BERT, "[CLS] A [SEP] B [SEP]", BERTS),
    Family("MPNet", "mpnet", "wordpiece", "<s> <pad> </s> [UNK] <mask>", "<s> A </s> </s> B </s>", BERTS),
    Family("Roberta Bart Longformer", "roberta bart longformer", "bytes", FAIRSEQ, "<s> A </s> </s> B </s>", GPT2S),
    Family("Deberta", "deberta", "bytes", BERT, "[CLS] A [SEP] B [SEP]", GPT2S),
    Family("GPT2 GPT2 CodeGen", "gpt2 opt phi gpt_bigcode starcoder2", "bytes", GPT, "A B", [*GPT2S, (None, DIGITS)]),
    Family("GPTNeoX", "gpt_neox olmo2 mamba", "bytes", f"{GPT} <|padding|>", "A B", [(step("NFC"), byte_level())]),
    Family("Qwen2", "qwen2 qwen3 qwen3_moe", "bytes", GPT, "A B", QWENS),
    Family("PreTrained Llama", "llama modernbert gpt_oss mistral deepseek_v3",
           "bytes", "<s> </s>", "<s> A <s> B", QWENS + GPT2S),
    Family("Cohere", "cohere",
           "bytes", "<BOS_TOKEN> <|END_OF_TURN_TOKEN|> <UNK>", "<BOS_TOKEN> A <BOS_TOKEN> B", [(step("NFC"), DIGITS)]),
    Family("CLIP", "clip owlvit",
           "suffixed", f"<|startoftext|> {GPT}", f"<|startoftext|> A {GPT} {GPT} B {GPT}", CLIPS),
    Family("XLMRoberta", "xlm-roberta xmod",
           "unigram", FAIRSEQ, "<s> A </s> </s> B </s>", MARKED, "sentencepiece.bpe.model"),
    Family("Camembert", "camembert", "unigram", FAIRSEQ, "<s> A </s> </s> B </s>", MARKED, "sentencepiece.bpe.model"),
    Family("DebertaV2", "deberta-v2",
           "unigram", "[PAD] [CLS] [SEP] [UNK]", "[CLS] A [SEP] B [SEP]", MARKED, "spm.model"),
    Family("Albert", "albert",
           "unigram", "<pad> <unk> [CLS] [SEP] [MASK]", "[CLS] A [SEP] B [SEP]", MARKED, "spiece.model"),
    Family("T5 T5 MT5", "t5 mt5 longt5", "unigram", "<pad> </s> <unk>", "A </s> B </s>", MARKED, "spiece.model"),
    Family("Llama", "llama mistral phi3 idefics",
           "fallback", "<unk> <s> </s>", "<s> A <s> B", LLAMAS, "tokenizer.model"),
    Family("Gemma", "gemma gemma3_text",
           "fallback", "<pad> <eos> <bos> <unk>", "<bos> A <bos> B", GEMMAS, "tokenizer.model"),
]
OTHER_CLASSES = ("Barthez BigBird Bloom CodeLlama FNet Funnel Herbert MBart Nllb OpenAIGPT Reformer RemBert "
                 "Whisper XLNet Marian MadeUp PreTrained PreTrained PreTrained Qwen3_5")
# fmt: on

KEYS = {
    "do_lower_case": [True, False],
    "strip_accents": [True, False, None],
    "tokenize_chinese_chars": [True, False],
    "add_prefix_space": [True, False],
    "add_bos_token": [True, False],
    "add_eos_token": [True, False],
    "legacy": [True, False],
    "keep_accents": [True, False],
    "split_by_punct": [True, False],
    "extra_ids": [0, 2],
    "padding_side": ["left", "right"],
    "truncation_side": ["left", "right"],
    "split_special_tokens": [True, False],
    "image_token": STRANGERS,
    "extra_special_tokens": [{}, {"video_token": "<new>"}, ["<|x|>"]],
    "additional_special_tokens": [[], ["[E1]", "<new>"], ["<|x|>"]],
}


def chance(dice, percent):
    return dice.below(100) < percent


def unknown_of(specials):
    return next((token for token in specials if "unk" in token.lower()), specials[-1])


def subword_model(dice, kind, specials):
    if kind == "wordpiece":
        vocab = numbered(
            [
                *specials,
                *(m + p for p in pieces(dice, list(filter(None, samples(str.strip)))) for m in ("", "##") if p.strip()),
            ]
        )
        settings = {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
        return step("WordPiece", unk_token=unknown_of(specials), vocab=vocab, **settings)
    if kind == "unigram":
        entries = dict.fromkeys([*specials, *pieces(dice, samples(marked))])
        scores = [[entry, 0.0 if entry in specials else -1 - dice.below(999) / 128] for entry in entries]
        return step("Unigram", unk_id=specials.index(unknown_of(specials)), vocab=scores)
    if kind == "fallback":
        model = bpe(dice, marked, BYTE_TOKENS, unk_token="<unk>", fuse_unk=True, byte_fallback=True)
    elif kind == "suffixed":
        alphabet = [*BYTES.values(), *(byte + "</w>" for byte in BYTES.values())]
        model = bpe(dice, lambda word: as_bytes(word.strip()), alphabet, end_of_word_suffix="</w>", unk_token=GPT)
    else:
        model = bpe(dice, as_bytes, BYTES.values())
    return model | {"vocab": numbered([*specials, *model["vocab"]])}


def entries_of(model):
    return [entry for entry, _ in model["vocab"]] if model["type"] == "Unigram" else list(model["vocab"])


def post_processor(template, entries):
    parts = template.split()
    single = parts[: parts.index("A") + 1] + parts[parts.index("B") + 1 :]

    def slots(names):
        return [{"Sequence" if name in "AB" else "SpecialToken": {"id": name, "type_id": 0}} for name in names]

    tokens = {name: {"id": name, "ids": [entries.index(name)], "tokens": [name]} for name in parts if name not in "AB"}
    return step("TemplateProcessing", single=slots(single), pair=slots(parts), special_tokens=tokens)


def tokenizer_json(dice, family, model, specials):
    entries = entries_of(model)
    listed = [token for token in specials if chance(dice, 92)]
    tokens = [added(t, id=entries.index(t), special=True, lstrip="mask" in t and chance(dice, 60)) for t in listed]
    tokens += [added("Kite", id=len(entries), normalized=True)] * chance(dice, 20)
    template = family.template if chance(dice, 85) else dice.pick(["A B", f"{specials[0]} A B", f"A B {specials[-1]}"])
    file = tokenizer(model, *dice.pick(family.steps), post_processor(template, entries), tokens=tokens)
    if chance(dice, 15):
        side, pad = dice.pick(["Left", "Right"]), dice.below(len(specials))
        file["padding"] = {"strategy": "BatchLongest", "direction": side, "pad_id": pad, "pad_type_id": 0}
        file["padding"] |= {"pad_token": specials[pad], "pad_to_multiple_of": None}
    return file


def sentencepiece_file(family, model, specials):
    """fairseq's classes put their own pieces first, so their files open as the library's default does."""
    first = ["<unk>", "<s>", "</s>"] if family.specials == FAIRSEQ else specials
    kinds = dict.fromkeys(BYTE_TOKENS, spm.BYTE) | dict.fromkeys(first, spm.CONTROL) | {unknown_of(first): spm.UNKNOWN}
    scores = dict(model["vocab"]) if model["type"] == "Unigram" else {p: -float(n) for p, n in model["vocab"].items()}
    entries = [*first, *entries_of(model)[len(specials) :]]
    listed = [(1, spm.message([(1, p), (2, scores.get(p, 0.0)), (3, kinds.get(p, spm.NORMAL))])) for p in entries]
    is_bpe = model["type"] == "BPE"
    trainer = spm.message([(3, spm.BPE if is_bpe else spm.UNIGRAM), (35, is_bpe), (40, first.index(unknown_of(first)))])
    return spm.message([*listed, (2, trainer), (3, spm.message([(2, b"" if is_bpe else CHARSMAP), (4, not is_bpe)]))])


def bare_files(family, model, specials):
    if family.file:
        return {family.file: sentencepiece_file(family, model, specials)}
    if model["type"] == "WordPiece":
        return {"vocab.txt": "".join(f"{entry}\n" for entry in model["vocab"])}
    merges = "".join(f"{left} {right}\n" for left, right in model["merges"])
    return {"vocab.json": model["vocab"], "merges.txt": f"#version: 0.2\n{merges}"}


def flags(dice, content):
    names = ["lstrip", "rstrip", "normalized", "single_word"]
    return {"content": content} | {name: chance(dice, 15) for name in names}


def roles(dice, specials, percent, typed):
    """Mostly the model's own tokens; else a new one, or none."""
    named = {}
    for role in ROLES:
        if chance(dice, percent):
            token = dice.pick(specials * 4 + STRANGERS[:2] + [None])
            named[role] = flags(dice, token) | typed if token and chance(dice, 20) else token
    return named


def added_tokens(dice, files, entries, specials):
    """Say in the new way, or in the old, which tokens are added."""
    known = {token["content"]: token["id"] for token in files.get("tokenizer.json", {}).get("added_tokens", [])}
    size = len({*entries, *known})
    new = {token: size + n for n, token in enumerate(t for t in STRANGERS if t not in known and chance(dice, 25))}
    if chance(dice, 40):
        ids = known | {token: entries.index(token) for token in specials if chance(dice, 80)} | new
        described = {str(n): flags(dice, token) | {"special": token != "Kite"} for token, n in ids.items()}
        files["tokenizer_config.json"]["added_tokens_decoder"] = described
    if new and chance(dice, 50):
        files["added_tokens.json"] = new
    if chance(dice, 30):
        extra = {"additional_special_tokens": ["<new>"]} if chance(dice, 40) else {}
        files["special_tokens_map.json"] = roles(dice, specials, 10, {}) | extra


def configs(dice, family, types, specials):
    """The two configs, and whether they name only what the family's published models do."""
    config = {key: dice.pick(values) for key, values in KEYS.items() if chance(dice, 12)}
    config |= roles(dice, specials, dice.pick([0, 0, 10, 30]), {"__type": "AddedToken"})
    network, is_usual = {}, True
    if chance(dice, 90):
        is_usual = chance(dice, 85)
        network["model_type"] = dice.pick(family.types.split() if is_usual else types)
    if chance(dice, 70 if network else 95):
        is_own, others = chance(dice, 85), OTHER_CLASSES.split()
        name = dice.pick(family.classes.split() if is_own else others + dice.pick(FAMILIES).classes.split() * 5)
        suffix = "Fast" * (name == "PreTrained" or chance(dice, 25))
        (config if chance(dice, 90) else network)["tokenizer_class"] = f"{name}Tokenizer{suffix}"
        is_usual &= is_own
    return {"tokenizer_config.json": config} | ({"config.json": network} if network else {}), is_usual


def draw(dice, types, model_type=None):
    """A folder's files, and whether wptok must read it. With a model type, that alone names the class."""
    family = dice.pick(FAMILIES)
    specials = family.specials.split()
    missing = [t for t in specials[1:] if t not in family.template and t != unknown_of(specials) and chance(dice, 15)]
    specials = [token for token in specials if family.file or token not in missing]
    model = subword_model(dice, family.model, specials)
    files, is_usual = configs(dice, family, types, specials)
    if model_type:
        files, is_usual = {"tokenizer_config.json": {}, "config.json": {"model_type": model_type}}, False
    if model_type or chance(dice, 65):
        files["tokenizer.json"] = tokenizer_json(dice, family, model, specials)
    if "tokenizer.json" not in files or chance(dice, 50):
        files |= bare_files(family, model, specials)
    added_tokens(dice, files, entries_of(model), specials)
    extra = [*family.specials.split(), *STRANGERS, "[MASK]", "<extra_id_1>", "KITE"]
    texts = ["Red kites", "Café naïve 東京 123", *(text(dice, extra) for _ in range(10)), " a ".join(extra)]
    files["task"] = {"texts": texts, "pair": ["red", "the kite"], "length": dice.pick([6, 30])}
    if "tokenizer.json" not in files:
        is_usual &= family.template != "<s> A <s> B" or bool(family.file)
        is_usual &= not any(
            "unk_token" in files.get(name, {}) for name in ("tokenizer_config.json", "special_tokens_map.json")
        )
    return files, is_usual


def write(folder, files):
    folder.mkdir()
    for name, body in files.items():
        body = json.dumps(body) if isinstance(body, dict) else body
        (folder / name).write_bytes(body.encode() if isinstance(body, str) else body)
