"""Models as they are published: files, folders, added tokens, decoding and export."""

import itertools
import json
import random

from tokenizers import AddedToken, BertWordPieceTokenizer, normalizers, pre_tokenizers, processors

from conformance.harness import load, row_of
from conformance.rows import FIELDS, pairs_of
from conformance.text import KINDS, mixes
from data_sources import ENCODERS, encoder_folder


def folders(h):
    return sorted(h.args.models.iterdir()) if h.args.models else list(h.berts.values())


def some_texts(h, seed, extra=()):
    return mixes(seed, 3000, extra) + [line for lines in h.corpora.values() for line in lines[:: len(lines) // 300 + 1]]


def compare_model(h, name, path, tokenizer, texts):
    h.compare_texts(name, ["-v", path], tokenizer, texts)
    pairs = pairs_of(2, 200)
    got = h.encode(["-v", path, "--pair"], ["\t".join(pair) for pair in pairs], FIELDS)
    h.compare(f"{name}, pairs", pairs, got, (row_of(e, FIELDS) for e in tokenizer.encode_batch(pairs)))


def compare_decoding(h, name, path, tokenizer, texts):
    rng = random.Random(0)
    rows = [e.ids for e in tokenizer.encode_batch(texts)]
    rows += [rng.choices(range(tokenizer.get_vocab_size()), k=9) for _ in range(2000)]
    data = "".join(" ".join(map(str, ids)) + "\n" for ids in rows)
    got = (text for (text,) in h.rows(["decode", "-v", path, "--keep-special"], data))
    h.compare(f"{name}, decoding", rows, got, tokenizer.decode_batch(rows, skip_special_tokens=False))


def exported(h, path):
    h.run(["vocab", "-q", "-v", path, "--export", "-o", h.scratch / "exported.json"])
    return load(h.scratch / "exported.json")


def check_files(h):
    for folder in folders(h):
        path = folder / "tokenizer.json"
        if path.exists():
            tokenizer = load(path)
            texts = some_texts(h, 5, [token.content for token in tokenizer.get_added_tokens_decoder().values()])
            compare_model(h, folder.name, path, tokenizer, texts)
            compare_decoding(h, folder.name, path, tokenizer, texts)
        path = folder if path.exists() or (folder / "vocab.txt").exists() else next(folder.glob("*.json"))
        compare_model(h, f"{folder.name}, exported", path, exported(h, path), some_texts(h, 6))


def check_transformers(h):
    from transformers import AutoTokenizer

    texts = some_texts(h, 7)
    for folder in folders(h):
        try:
            tokenizer = AutoTokenizer.from_pretrained(folder)
        except (OSError, ValueError):
            print(f"{'':8}{folder.name}: AutoTokenizer does not load it")
            continue
        expected = ([ids] for ids in tokenizer(texts, truncation=False, verbose=False)["input_ids"])
        h.compare(f"{folder.name}, AutoTokenizer", texts, h.encode(["-v", folder], texts, ["ids"]), expected)


def random_tokens(rng, tokenizer):
    """Added tokens whose patterns are distinct and not blank, as HF needs."""
    fragments, tokens = [fragment for kind in KINDS[2:6] for fragment in kind], {}
    spaced = rng.random() < 0.4
    for _ in range(rng.choice([2, 20])):
        content = rng.choice(["", "", " "] if spaced else [""]).join(rng.choices(fragments, k=rng.choice([1, 2])))
        flags = {name: rng.random() < 0.3 for name in ("single_word", "special", *["lstrip", "rstrip"] * spaced)}
        pattern = tokenizer.normalizer.normalize_str(content) if tokenizer.normalizer else content
        if pattern.strip() and (spaced or " " not in pattern):
            tokens[pattern] = AddedToken(content, normalized=rng.random() < 0.6, **flags)
    return [token for token in tokens.values() if token.content not in KINDS[3][:5]]


def check_added_tokens(h):
    roberta = [processors.RobertaProcessing(("[SEP]", 102), ("[CLS]", 101), True, space) for space in (True, False)]
    bert = processors.BertProcessing(("[SEP]", 102), ("[CLS]", 101))
    steps = [normalizers.BertNormalizer(*flags) for flags in itertools.product((True, False), repeat=4)]
    for seed, normalizer in enumerate([*steps, *steps[:2] * 3, normalizers.Lowercase(), None]):
        rng, path = random.Random(seed), h.scratch / "added.json"
        model = json.loads((h.berts["bert-base-cased"] / "tokenizer.json").read_text())
        path.write_text(json.dumps(model | {"normalizer": None}))
        tokenizer = load(path)
        tokenizer.normalizer = normalizer
        if seed % 7 == 6:
            tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
        tokens = random_tokens(rng, tokenizer)
        tokenizer.post_processor = rng.choice([*roberta, bert, tokenizer.post_processor])
        if tokenizer.post_processor.__class__ is processors.RobertaProcessing:
            tokens = [token for token in tokens if not token.normalized]  # wptok refuses some of the others
        tokenizer.add_tokens(tokens)
        tokenizer.save(str(path))
        texts = mixes(seed, 1000, [token.content for token in tokens])
        h.compare_texts(
            f"random added tokens {seed}", ["-v", path], exported(h, path) if seed % 2 else load(path), texts
        )


def check_tfjs(h):
    """TensorFlow.js's vocabulary is bert-base-uncased's with the marker moved."""
    uncased = h.berts["bert-base-uncased"]
    entries = (uncased / "vocab.txt").read_text().split("\n")[:-1]
    path = h.scratch / "moved.json"
    path.write_text(json.dumps([e[2:] if e[:2] == "##" else e if e[0] + e[-1] == "[]" else "▁" + e for e in entries]))
    if h.args.models and (h.args.models / "tfjs-mobilebert").is_dir():
        path = h.args.models / "tfjs-mobilebert/processed_vocab.json"
    texts = [t for t in h.corpora.get("english", []) + mixes(8, 20000) if t.isascii() and t.isprintable()]
    texts = [t for t in texts if "[" not in t and max(map(len, t.split(" "))) <= 100]
    encodings = load(uncased / "tokenizer.json").encode_batch(texts, add_special_tokens=False)
    h.compare("-c tfjs", texts, h.encode(["-c", "tfjs", "-v", path], texts, ["ids"]), ([e.ids] for e in encodings))


def check_trained(h):
    texts, path = some_texts(h, 9), h.scratch / "trained.txt"
    for case, accents in ("--uncased", "--strip-accents"), ("--cased", "--keep-accents"):
        h.run(["train", "-qz", "--size=12000", case, accents, "-o", path], "\0".join(texts[::2]))
        tokenizer = BertWordPieceTokenizer(str(path), lowercase=case == "--uncased")
        h.compare_texts(f"trained {case}", ["-v", path, case], tokenizer, texts)
    h.compare_texts("the built-in vocabulary", ["-v", "builtin"], exported(h, "builtin"), texts)


def check_folders(h):
    """Folders that wptok writes give its ids in AutoTokenizer, also beside a BERT's config.json."""
    from transformers import AutoTokenizer

    texts = [*some_texts(h, 14), "[MASK] <mask> [E1]"]
    jobs = [["train", "-z", "--size=3000", option] for option in ("--strip-accents", "--cased", "--keep-accents")]
    jobs += [["train", "-z", "--add=200", "-v", h.berts["bert-base-cased"]]]
    jobs += [["vocab", "--export", "-v", h.berts["bert-base-cased"] / "vocab.txt", "--add-token=[E1]"]]
    jobs += [["vocab", "--export", "-v", encoder_folder(h.args.encoders, name)] for name in ENCODERS[:3]]
    jobs += [[*jobs[-3], "--prefix-space"]]
    for n, job in enumerate(jobs):
        folder = h.scratch / f"folder-{n}"
        h.run([*job, "-q", "-o", f"{folder}/"], "\0".join(texts))
        (folder / "config.json").write_text('{"model_type": "bert"}')
        tokenizer = AutoTokenizer.from_pretrained(folder)
        expected = ([ids] for ids in tokenizer(texts, verbose=False)["input_ids"])
        h.compare(f"folder {n}, from {job[0]}", texts, h.encode(["-v", folder], texts, ["ids"]), expected)
        h.compare(f"folder {n}, its mask token", [job], [tokenizer.mask_token in ("[MASK]", "<mask>")], [True])
