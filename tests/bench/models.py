"""What a user pays for the choice of model: its start-up, its expression and its kind of file."""

import json
import os
import random
import sys
import tempfile
import time

from bench.filter import usage
from bench.timing import cpu_time, figures, process, table
from data_sources import encoder_folder, hub_file, llm_folder, llm_folders

TEXTS = "english", "multilingual", "chinese"

LEAD = r"[^\r\n\p{L}\p{N}]?"
CONTRACTIONS = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
CAPITAL, SMALL = (rf"[{letters}\p{{Lm}}\p{{Lo}}\p{{M}}&&[^\p{{Han}}]]" for letters in (r"\p{Lu}\p{Lt}", r"\p{Ll}"))
EXPRESSIONS = {
    "Kimi K2": rf"[\p{{Han}}]+|{LEAD}{CAPITAL}*{SMALL}+{CONTRACTIONS}|{LEAD}{CAPITAL}+{SMALL}*{CONTRACTIONS}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+",
    "BLOOM": " ?[^(\\s|[.,!?\u2026\u3002\uff0c\u3001\u0964\u06d4\u060c])]+",
    "Ling": rf"'(?i:[sdmt]|ll|ve|re)|{LEAD}+\p{{L}}+|\p{{N}}| ?[^\s\p{{L}}\p{{N}}]++[\r\n]*|\s++$|\s*[\r\n]"
    r"|\s+(?!\S)|\s",
}


def qwen(b):
    return json.loads((llm_folder(b.args.llms, "qwen") / "tokenizer.json").read_bytes())


def wait_until_cacheable(path):
    """A file that has just been written or downloaded is not cached."""
    time.sleep(max(0, path.stat().st_ctime + 2.1 - time.time()))
    return path


def save(b, name, model):
    (b.scratch / name).mkdir(exist_ok=True)
    return wait_until_cacheable(b.write(f"{name}/tokenizer.json", [json.dumps(model, ensure_ascii=False)]))


def large_model(b):
    """Qwen, with merges of random tokens up to 200,000 entries."""
    model, rng = qwen(b), random.Random(1)
    vocab, merges = model["model"]["vocab"], model["model"]["merges"]
    model["added_tokens"], tokens = [], list(vocab)[256:20000]
    while len(vocab) < 200000:
        pair = rng.sample(tokens, 2)
        if "".join(pair) not in vocab:
            vocab["".join(pair)] = len(vocab)
            merges.append(" ".join(pair) if isinstance(merges[0], str) else pair)
    return save(b, "200000-entries", model)


def model_files(b):
    """Each .model file, with the same model's tokenizer.json."""
    for name, file in (
        ("google-t5/t5-small", "spiece.model"),
        ("FacebookAI/xlm-roberta-base", "sentencepiece.bpe.model"),
    ):
        yield name.split("/")[1], hub_file(name, file), encoder_folder(b.args.encoders, name) / "tokenizer.json"
    for folder in llm_folders(b.args.llms):
        if (folder / "tokenizer.model").exists():
            yield folder.name, folder / "tokenizer.model", folder / "tokenizer.json"


def startup_models(b):
    names = "FacebookAI/roberta-base", "answerdotai/ModernBERT-base", "FacebookAI/xlm-roberta-base"
    folders = b.model(), b.model("bert-base-multilingual-cased"), *(encoder_folder(b.args.encoders, n) for n in names)
    yield f"{b.model().name}, `vocab.txt`", b.model() / "vocab.txt"
    yield from ((folder.name, folder / "tokenizer.json") for folder in (*folders, *llm_folders(b.args.llms)))
    yield from ((f"{name}, `.model`", path) for name, path, _ in model_files(b))
    yield "200,000 entries", large_model(b)


def startup_row(b, name, path):
    script = "import sys, tokenizers; print(tokenizers.Tokenizer.from_file(sys.argv[1]).encode(input()).ids)"
    arguments = ["-q", "-v", wait_until_cacheable(path), b.one_line]
    # An earlier section may have cached the model, so the first run needs a cache of its own.
    own, off = (os.environ | {"WPTOK_CACHE": place} for place in (tempfile.mkdtemp(dir=b.scratch), "off"))
    warm, uncached = (cpu_time([b.args.wptok, *arguments], env) for env in (own, off))
    first = warm()
    row = [
        name,
        f"{b.medians({0: warm}, 51)[0] * 1e3:.1f}",
        f"{b.ratio(warm, cpu_time(['cat', b.one_line]), 101):.1f}×",
    ]
    row += [f"{first * 1e3:.0f}", f"{b.medians({0: uncached})[0] * 1e3:.0f}"]
    python = process([sys.executable, "-c", script, path], stdin=b.one_line)
    row.append(f"{b.medians({0: python}, 3)[0] * 1e3:.0f}" if path.suffix == ".json" else "")
    if b.args.release:
        row.append(f"{b.ratio(uncached, cpu_time([b.args.release, *arguments]), 21):.2f}×")
    return row


def startup(b):
    header = ["Model", "From the cache", "Against `cat`", "First run", "Cache off", "Python"]
    header += ["Cache off, against the earlier wptok"] * bool(b.args.release)
    table("One line, start to exit, in ms", header, (startup_row(b, *model) for model in startup_models(b)))


def by_text(b, path, base):
    return (f"{b.ratio(*(b.wptok('-fbin', b.files[t], vocab=v) for v in (path, base))):.2f}×" for t in TEXTS)


def comparisons(b):
    model, base = qwen(b), llm_folder(b.args.llms, "qwen") / "tokenizer.json"
    for name, source in EXPRESSIONS.items():
        split = {"type": "Split", "pattern": {"Regex": source}, "behavior": "Isolated", "invert": False}
        spelling = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": False, "use_regex": False}
        model["pre_tokenizer"] = {"type": "Sequence", "pretokenizers": [split, spelling]}
        yield [f"{name}'s expression against Qwen's, on Qwen's vocabulary", *by_text(b, save(b, name, model), base)]
    for name, path, same in model_files(b):
        yield [f"{name}: `.model` against `tokenizer.json`", *by_text(b, path, same)]


def any_model(b):
    table("Time with other expressions and files", ["Comparison", *TEXTS], comparisons(b))
    rng, t5 = random.Random(1), next(model_files(b))[1]
    english = b.write("ten.txt", ["\n".join(b.corpora["english"])[: 10**7]])
    numbers = b.write("numbers.txt", [",".join(str(rng.randrange(10 ** rng.randrange(1, 7))) for _ in range(2500000))])
    jobs = {"10 MB of English, with T5's `.model`": (english, t5)}
    mistral = llm_folder(b.args.llms, "mistral")
    jobs[f"11 MB of numbers and commas, which is one word, with {mistral.name}"] = numbers, mistral
    rows = {name: f"{usage(b, 'count', text, vocab=model)[1]:.0f} MB" for name, (text, model) in jobs.items()}
    figures("Peak memory of `count`", rows)
