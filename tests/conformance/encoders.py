"""The byte-level BPE and Unigram encoders, folders by name, and random pipelines."""

import json
import random
import subprocess

from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors, trainers

from answers.models import QWEN
from conformance.harness import load, row_of
from conformance.models import compare_decoding, compare_model, exported, random_tokens, some_texts
from conformance.text import chosen_scalars, mixes
from data_sources import ENCODERS, FETCHED, PYTHON_1, encoder_folder, llm_folders

AWKWARD = [
    *["'s", "'ll", "'T", "  ", "    ", " \n ", "▁", "``", "=\u0338", "\r\n", "™", "½", "²", "¨", "ｶﾞ", "ﷺ"],
    *["😀\u200d™\u0301", "क्\u0958\u0301", "\u0600 ", " \u0301", "\u1100\u1161\u11a8", "ำ", "<s>", " <mask>", "<unk>"],
]  # fmt: skip
RESAVE = "import sys, tokenizers; tokenizers.Tokenizer.from_file(sys.argv[1]).save(sys.argv[2])"


def published(h):
    for name in ENCODERS:
        path = encoder_folder(h.args.encoders, name) / "tokenizer.json"
        yield name.split("/")[-1], path, load(path)
    for folder in llm_folders(h.args.llms):
        yield folder.name, folder / "tokenizer.json", load(folder / "tokenizer.json")


def check_scalars(h):
    scalars = chosen_scalars(h)
    groups = [scalars[at : at + 32] for at in range(0, len(scalars), 32)]
    texts = [" ".join(f"a{c}1 {c}\u0301 {c}" for c in group) for group in groups]
    for n, (name, path, tokenizer) in enumerate(published(h)):
        # In a sample, the models share the characters among them.
        h.compare_texts(
            f"{name}, scalar values", ["-v", path], tokenizer, texts[n % 3 :: 3] if h.args.sample else texts
        )


def check_texts(h):
    for name, path, tokenizer in published(h):
        texts = mixes(11, 2000 if h.args.sample else 8000, AWKWARD)
        compare_model(h, f"{name}, random mixes", path, tokenizer, texts)
        compare_decoding(h, name, path, tokenizer, texts[:2000])
        compare_word_lists(h, name, ["-v", path], tokenizer)
        for corpus, lines in h.corpora.items():
            h.compare_texts(f"{name}, {corpus}", ["-v", path], tokenizer, lines)
        h.compare_texts(f"{name}, exported", ["-v", path], exported(h, path), texts[:2000])
        compare_resaved(h, name, path, tokenizer, texts)
        if isinstance(tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
            tokenizer.pre_tokenizer.add_prefix_space = True
            if isinstance(tokenizer.post_processor, processors.RobertaProcessing):
                tokenizer.post_processor.add_prefix_space = True
            h.compare_texts(f"{name} --prefix-space", ["-v", path, "--prefix-space"], tokenizer, texts[:2000])
            compare_word_lists(h, f"{name} --prefix-space", ["-v", path, "--prefix-space"], tokenizer)


def compare_word_lists(h, name, args, tokenizer):
    rng, words = random.Random(12), [text[:6] for text in mixes(12, 2000, AWKWARD)]
    lists = [rng.choices(words, k=rng.randrange(1, 7)) for _ in range(1000)]
    got = h.rows([*args, "-ijsonl", "--text=w", "-Fids,words"], "".join(json.dumps({"w": w}) + "\n" for w in lists))
    expected = (row_of(e, ["ids", "words"]) for e in tokenizer.encode_batch(lists, is_pretokenized=True))
    h.compare(f"{name}, word lists", lists, got, expected)


def compare_resaved(h, name, path, tokenizer, texts):
    """1.x refuses some random pipelines, but must save the published ones."""
    saved = h.scratch / "resaved.json"
    if subprocess.run([PYTHON_1, "-c", RESAVE, path, saved], stderr=subprocess.DEVNULL, check=False).returncode:
        h.failed += name in [n.split("/")[-1] for n in ENCODERS]
        return
    expected = ([e.ids] for e in tokenizer.encode_batch(texts))
    h.compare(f"{name}, saved by 1.x", texts, h.encode(["-v", saved], texts, ["ids"]), expected)


def check_fetched(h):
    """Where transformers 5 rebuilds a tokenizer otherwise than its file, as T5's and SmolLM2's, the file decides."""
    from transformers import AutoTokenizer

    texts = [text for text in some_texts(h, 13, ["<extra_id_0>", " <mask>"]) if text.isascii() and text.isprintable()]
    texts += h.corpora.get("multilingual", [])[:300]
    for name in [n for n in ENCODERS if "ModernBERT" not in n and not h.args.sample] + FETCHED:
        folder = h.scratch / name.replace("/", "--")
        h.run(["fetch", "-q", name, "-o", folder])
        auto = AutoTokenizer.from_pretrained(name)(texts, truncation=False, verbose=False)["input_ids"]
        stored = load(folder / "tokenizer.json").encode_batch(texts) if "t5" in name or "Smol" in name else None
        expected = [e.ids for e in stored] if stored else auto
        h.compare(f"{name}, fetched", texts, h.encode(["-v", folder], texts, ["ids"]), ([ids] for ids in expected))


def random_normalizer(rng, charsmap):
    n = normalizers
    steps = [n.NFC(), n.NFD(), n.NFKC(), n.NFKD(), n.Lowercase(), n.StripAccents(), charsmap]
    steps += [
        n.BertNormalizer(*(rng.random() < 0.5 for _ in range(4))),
        n.Strip(rng.random() < 0.7, rng.random() < 0.7),
    ]
    steps += [n.Replace(Regex(" {2,}"), rng.choice([" ", "▁"]))]
    steps += [n.Replace(rng.choice(["``", "e", " ", "a "]), rng.choice(['"', "", "x y"]))]
    steps += [n.Nmt(), n.ByteLevel(), n.Prepend("▁"), n.Replace(" ", "▁")]
    steps += [
        n.Replace(Regex(rng.choice([r"\s+", r" +\z", r"\A +| +\z", r"\p{M}", r"(?i)s|\d+"])), rng.choice(["", " "]))
    ]
    return n.Sequence(rng.choices(steps, k=rng.randrange(4)))


def random_pre_tokenizer(rng):
    p = pre_tokenizers
    behavior = rng.choice(["removed", "isolated", "contiguous", "merged_with_previous", "merged_with_next"])
    steps = [p.BertPreTokenizer(), p.Whitespace(), p.WhitespaceSplit(), p.Punctuation(behavior)]
    steps += [p.Digits(rng.random() < 0.5), p.ByteLevel(rng.random() < 0.5, use_regex=rng.random() < 0.8)]
    steps += [p.Metaspace(prepend_scheme=rng.choice(["always", "first", "never"]), split=rng.random() < 0.8)]
    pattern = rng.choice([" ", "▁", "e", Regex(r"\p{N}{1,3}"), Regex(r"\w*"), Regex(r"(?=\s)|\p{Lu}"), Regex(QWEN)])
    steps += [p.Split(pattern, behavior, rng.random() < 0.3), p.CharDelimiterSplit(rng.choice(" e"))]
    return p.Sequence(rng.choices(steps, k=rng.choice([0, 1, 1, 2, 2, 3])))


def random_model(rng):
    marks = rng.choice([{}, {}, {"continuing_subword_prefix": "##"}, {"end_of_word_suffix": "</w>"}])
    unknown = rng.choice([{}, {"unk_token": "?!"}, {"unk_token": "?!", "fuse_unk": True}])
    common = {"special_tokens": ["?!"], "show_progress": False, "vocab_size": 500}
    return rng.choice(
        [
            (models.WordPiece(unk_token="?!"), trainers.WordPieceTrainer(**common)),
            (models.WordLevel(unk_token="?!"), trainers.WordLevelTrainer(**common)),
            (models.BPE(ignore_merges=rng.random() < 0.3, **unknown, **marks), trainers.BpeTrainer(**common, **marks)),
            (models.Unigram(), trainers.UnigramTrainer(unk_token="?!", **common)),
        ]
    )


def check_sequences(h):
    charsmap = load(encoder_folder(h.args.encoders, "FacebookAI/xlm-roberta-base") / "tokenizer.json").normalizer
    path = h.scratch / "random.json"
    for seed in range(60 if h.args.sample else 400):
        rng = random.Random(seed)
        model, trainer = random_model(rng)
        tokenizer = Tokenizer(model)
        tokenizer.normalizer, tokenizer.pre_tokenizer = random_normalizer(rng, charsmap), random_pre_tokenizer(rng)
        tokenizer.decoder = rng.choice(
            [decoders.ByteLevel(), decoders.Metaspace(), decoders.WordPiece(), decoders.Fuse()]
        )
        tokenizer.train_from_iterator([text[:60] for text in mixes(seed, 150, AWKWARD)], trainer)
        tokens = random_tokens(rng, tokenizer) if seed % 3 == 0 else []
        tokenizer.add_tokens(tokens)
        tokenizer.save(str(path))
        texts = mixes(seed + 1, 400, AWKWARD + [token.content for token in tokens])
        tokenizer = exported(h, path) if seed % 4 == 3 else load(path)
        h.compare_texts(f"random pipeline {seed}", ["-v", path], tokenizer, texts)
        if seed % 4 == 0:
            compare_decoding(h, f"random pipeline {seed}", path, tokenizer, texts)
            compare_resaved(h, f"random pipeline {seed}", path, tokenizer, texts)
