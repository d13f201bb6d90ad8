"""What only language models have: published expressions, their own cases, and SentencePiece's files."""

import json
import shutil

from sentencepiece import SentencePieceProcessor
from tokenizers import Regex, Tokenizer, models, pre_tokenizers

from conformance.encoders import AWKWARD
from conformance.text import SCALARS, mixes
from data_sources import llm_folders

BEHAVIORS = ["removed", "isolated", "contiguous", "merged_with_previous", "merged_with_next"]
PUBLISHED = {
    "google-t5/t5-small": "spiece.model",
    "albert/albert-base-v2": "spiece.model",
    "FacebookAI/xlm-roberta-base": "sentencepiece.bpe.model",
}


def read_cases(h, name):
    return [json.loads(line) for line in (h.args.cases / name).read_text().splitlines()] if h.args.cases else []


def check_patterns(h):
    """Each word is one unknown token, so the offsets are the words."""
    texts = mixes(21, 100 if h.args.sample else 1500, [*AWKWARD, "1234567", "I'M", "'ſ", "aB", "/\n", "<sentinel:1>"])
    texts += [" ".join(SCALARS[at : at + 0x8000 : 0x8000 if h.args.sample else 61]) for at in range(1, 0x32400, 0x8000)]
    path = h.scratch / "pattern.json"
    for case in read_cases(h, "patterns.jsonl"):
        got, expected = [], []
        for behavior, invert in ((b, i) for b in BEHAVIORS for i in (False, True)):
            tokenizer = Tokenizer(models.WordLevel({"?": 0}, "?"))
            tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(case["pattern"]), behavior, invert)
            tokenizer.save(str(path))
            got += h.encode(["-v", path], texts, ["offsets"])
            expected += ([list(map(list, e.offsets))] for e in tokenizer.encode_batch(texts))
        h.compare(f"a pattern of {case['model']}", texts * 2 * len(BEHAVIORS), got, expected)


def check_cases(h):
    cases = read_cases(h, "llms.jsonl") if h.args.llms else []
    for case in cases:
        args = ["-v", h.args.llms / case["model"]]
        if "decoded" in case:
            line = h.lines(["decode", *args, "--keep-special", "--json"], " ".join(map(str, case["ids"])) + "\n")
            case["got"] = json.loads(line[0])["text"]
        else:
            [[case["got"]]] = h.encode(args, [case["text"]], ["ids"])
    if cases:
        h.compare("reported cases", cases, (c["got"] for c in cases), (c.get("decoded", c["ids"]) for c in cases))
        texts = (h.args.cases / "ggml-vocab-qwen2.gguf.inp").read_bytes().decode().split("\n__ggml_vocab_test__\n")[:-1]
        lines = (h.args.cases / "ggml-vocab-qwen2.gguf.out").read_text().splitlines()
        got = h.encode(["-v", h.args.llms / "qwen"], texts, ["ids"])
        h.compare("llama.cpp's Qwen cases", texts, got, ([[int(n) for n in line.split()]] for line in lines))


def check_sentencepiece(h):
    from huggingface_hub import hf_hub_download

    paths = [hf_hub_download(name, file) for name, file in PUBLISHED.items()]
    texts = mixes(22, 3000, AWKWARD) + [line for lines in h.corpora.values() for line in lines]
    texts += ["a".join(SCALARS[at : at + 64]) for at in range(1, 0x3000 if h.args.sample else len(SCALARS), 64)]
    for path in [*paths, *(file for folder in llm_folders(h.args.llms) for file in folder.glob("*.model"))]:
        processor = SentencePieceProcessor(model_file=str(path))
        rows = processor.encode(texts)
        h.compare(f"{path}, ids", texts, h.encode(["-v", path], texts, ["ids"]), ([ids] for ids in rows))
        rows = [ids[n % 3 :] for n, ids in enumerate(rows[:5000])]
        got = h.rows(["decode", "-v", path, "--keep-special"], "".join(" ".join(map(str, ids)) + "\n" for ids in rows))
        h.compare(f"{path}, decoded", rows, got, ([processor.decode(ids)] for ids in rows))


def check_bare_folders(h):
    """A folder gives the ids of its tokenizer.json without that file, but where sums of floats tie."""
    from huggingface_hub import hf_hub_download

    texts = ["Hello, World!", "Café ``au lait'' in 1999, naïve", "a<mask> b [MASK] <extra_id_7> c</s>", "東京 😀"]
    for name, file in PUBLISHED.items():
        folder = h.scratch / f"bare-{name.split('/')[1]}"
        h.run(["fetch", "-q", name, "-o", folder])
        expected = list(h.encode(["-v", folder], texts, ["ids"]))
        (folder / "tokenizer.json").unlink()
        shutil.copy(hf_hub_download(name, file), folder)
        h.compare(f"{name} from its {file}", texts, h.encode(["-v", folder], texts, ["ids"]), expected)
