"""The results of Hugging Face for the models of models.py, and of sentencepiece for those of spm.py.

python3 -m answers check      check wptok against the stored results
python3 -m answers decoders   the same for the edges of each decoder
python3 -m answers scores     the same for the scores of an exported Unigram model
python3 -m answers templates PROGRAM   the same for Jinja, with unit/test_jinja
python3 -m answers record     store them again, which needs both libraries
python3 -m answers NAME       print one model
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from answers import decoders, models, scores, spm, templates

STORE = Path(__file__).with_name("answers.tsv")
DECODED = STORE.with_name("decoded.tsv")
RENDERED = STORE.with_name("rendered.txt")
TEMPLATES = templates.EDGES + templates.random_templates(600)
SCORES = STORE.with_name("scores.txt")


def answer(name, *fields):
    """One line of the store. Of a long result it keeps only a digest."""
    line = "\t".join(fields)
    return f"{name}\t{line if len(line) < 400 else hashlib.sha256(line.encode()).hexdigest()[:16]}"


def from_library(name, path, texts):
    from sentencepiece import SentencePieceProcessor
    from tokenizers import Tokenizer

    if name in spm.MODELS:
        processor = SentencePieceProcessor(model_file=str(path))
        for ids in processor.encode(texts):
            yield answer(name, " ".join(map(str, ids)), json.dumps(processor.decode(ids)))
        return
    tokenizer = Tokenizer.from_file(str(path))
    for e in tokenizer.encode_batch(texts):
        words = (-1 if word is None else word for word in e.word_ids)
        fields = (" ".join(map(str, values)) for values in (e.ids, words, (f"{a}:{b}" for a, b in e.offsets)))
        yield answer(name, *fields, json.dumps(tokenizer.decode(e.ids, skip_special_tokens=False)))


def wptok(args, data, kernel):
    environment = os.environ | {"WPTOK_SIMD": kernel}
    done = subprocess.run(["wptok", *args, "-q"], input=data.encode(), stdout=-1, env=environment, check=True)
    return done.stdout.decode().split("\n")[:-1]


def from_wptok(name, path, texts, kernel):
    data = "".join(text + "\0" for text in texts)
    rows = wptok(["-v", path, "-z", "-Fids,words,offsets"], data, kernel)
    ids = wptok(["-v", path, "-z", "-Fids"], data, kernel)
    decoded = wptok(["decode", "-v", path, "--keep-special", "--json"], "".join(row + "\n" for row in ids), kernel)
    for row, alone, text in zip(rows, ids, decoded, strict=True):
        shown = alone if name in spm.MODELS else row
        yield (
            answer(name, shown, json.dumps(json.loads(text)["text"])) if row.startswith(alone + "\t") else "ids differ"
        )


def make(name):
    model, texts = (spm if name in spm.MODELS else models).make(name)
    return model if name in spm.MODELS else json.dumps(model, ensure_ascii=False).encode(), texts


def written_models():
    with tempfile.TemporaryDirectory() as folder:
        for name in [*models.MODELS, *spm.MODELS]:
            model, texts = make(name)
            path = Path(folder, name if name in spm.MODELS else "tokenizer.json")
            path.write_bytes(model)
            yield name, path, texts


def check():
    stored, failures = STORE.read_text().splitlines(), 0
    for name, path, texts in written_models():
        expected = [line for line in stored if line.startswith(name + "\t")]
        runs = [(path, "plain"), (path, "")]
        if name in models.MODELS:
            runs.append((path.with_name("exported.json"), ""))
            wptok(["vocab", "-v", path, "--export", "-o", runs[-1][0]], "", "")
        for model, kernel in runs:
            for text, got, right in zip(texts, from_wptok(name, model, texts, kernel), expected, strict=True):
                if got != right:
                    print(f"{model.name} {kernel}: {text[:200]!a}\n  wptok: {got}\n  right: {right}")
                    failures += 1
    return failures > 0


def decoder_answers(decode):
    """Each chosen list of tokens has a line, and all the short lists share one."""
    with tempfile.TemporaryDirectory() as folder:
        for name, model, ids, chosen in decoders.cases():
            path = Path(folder, name if name.endswith(".model") else "tokenizer.json")
            path.write_bytes(model)
            texts = decode(path, [[ids[token] for token in row] for row in chosen + decoders.short_lists(chosen)])
            for row, text in zip(chosen, texts, strict=False):
                yield answer(name, json.dumps(row), json.dumps(text))
            yield answer(name, json.dumps(texts[len(chosen) :]))


def decode_by_library(path, rows):
    from sentencepiece import SentencePieceProcessor
    from tokenizers import Tokenizer

    if path.suffix == ".model":
        return [*map(SentencePieceProcessor(model_file=str(path)).decode, rows)]
    return Tokenizer.from_file(str(path)).decode_batch(rows, skip_special_tokens=False)


def decode_by_wptok(path, rows):
    data = "".join(" ".join(map(str, row)) + "\n" for row in rows)
    return [json.loads(line)["text"] for line in wptok(["decode", "-v", path, "--keep-special", "--json"], data, "")]


def scores_by_library():
    from tokenizers import Tokenizer

    return [repr(score) for _, score in json.loads(Tokenizer.from_str(scores.MODEL).to_str())["model"]["vocab"]]


def scores_by_wptok():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "tokenizer.json")
        path.write_text(scores.MODEL)
        return scores.read("".join(wptok(["vocab", "-v", path, "--export"], "", "")))


def differ(lines, store):
    wrong = [pair for pair in zip(lines, store.read_text().splitlines(), strict=True) if pair[0] != pair[1]]
    for got, right in wrong:
        print(f"wptok: {got}\nright: {right}")
    return len(wrong) > 0


def check_templates(program):
    """wptok may refuse a few of the random ones, but none of the edges."""
    texts = list(templates.from_wptok(program, TEMPLATES))
    stored = map(json.loads, RENDERED.read_text().splitlines())
    wrong = [case for case in zip(TEMPLATES, texts, stored, strict=True) if case[1] != case[2]]
    refused = [case for case in wrong if case[1] == templates.REFUSED and case[0] not in templates.EDGES]
    for case in wrong:
        print("template: {!a}\n   wptok: {!a}\n   right: {!a}".format(*case))
    return len(wrong) > len(refused) or len(refused) > len(TEMPLATES) // 25


def record(lines, store):
    store.write_text("".join(f"{line}\n" for line in lines))


if sys.argv[1:] == ["record"]:
    assert scores.read(scores.MODEL) == scores_by_library()
    record((line for model in written_models() for line in from_library(*model)), STORE)
    record(decoder_answers(decode_by_library), DECODED)
    record(scores_by_library(), SCORES)
    record((json.dumps(templates.from_library(source)) for source in TEMPLATES), RENDERED)
elif sys.argv[1] == "templates":
    sys.exit(check_templates(sys.argv[2]))
elif sys.argv[1:] == ["decoders"]:
    sys.exit(differ(decoder_answers(decode_by_wptok), DECODED))
elif sys.argv[1:] == ["scores"]:
    sys.exit(differ(scores_by_wptok(), SCORES))
elif sys.argv[1:] == ["check"]:
    sys.exit(check())
else:
    sys.stdout.buffer.write(make(sys.argv[1])[0])
