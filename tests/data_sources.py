"""Where the conformance check and the benchmark find models and text."""

import argparse
import base64
import hashlib
import json
import lzma
import os
import subprocess
import sys
import zipfile
from functools import cache
from pathlib import Path

BERTS = ["bert-base-uncased", "bert-base-cased", "bert-base-multilingual-cased", "bert-base-chinese"]

ENCODERS = [
    "FacebookAI/roberta-base",
    "answerdotai/ModernBERT-base",
    "FacebookAI/xlm-roberta-base",
    "google-t5/t5-small",
    "openai-community/gpt2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
]
LLMS = ["HuggingFaceTB/SmolLM2-135M-Instruct"]
FETCHED = [
    *LLMS,
    "EleutherAI/pythia-70m",
    "albert/albert-base-v2",
    "facebook/bart-large-mnli",
    "google/flan-t5-small",
    "intfloat/e5-small-v2",
    "sentence-transformers/all-mpnet-base-v2",
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "dslim/bert-base-NER",
]

# The Python that has tokenizers 1.x, in an environment beside this one.
PYTHON_1 = f"{sys.prefix}-1/bin/python"


def argument_parser(description, sections):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("wptok", type=lambda path: str(Path(path).resolve()))
    parser.add_argument("--models", type=Path, help="a folder of model folders; by default, the hub")
    parser.add_argument("--encoders", type=Path, help="the same, for BPE and Unigram models")
    parser.add_argument("--llms", type=Path, help="the same, for language models")
    parser.add_argument("--corpora", type=Path, help="a folder of .txt or .txt.xz files")
    parser.add_argument("only", nargs="*", help=f"some of: {', '.join(sections)}")
    return parser


def parse_arguments(parser, sections):
    """The arguments, and the sections that they choose."""
    args = parser.parse_intermixed_args()
    for name in set(args.only) - set(sections):
        parser.error(f"there is no section {name}")
    return args, [sections[name] for name in args.only or sections]


def hub_file(repository, name):
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(repository, name))


def model_folder(models, name):
    """A folder with one of Google's models: its vocab.txt and tokenizer.json."""
    if models and (models / name).is_dir():
        return (models / name).resolve()
    hub_file(f"google-bert/{name}", "vocab.txt")
    return hub_file(f"google-bert/{name}", "tokenizer.json").parent


def encoder_folder(encoders, name):
    """A folder with the tokenizer.json of a model on the hub."""
    if encoders and (encoders / name.split("/")[-1]).is_dir():
        return (encoders / name.split("/")[-1]).resolve()
    return hub_file(name, "tokenizer.json").parent


def llm_folders(llms):
    """Those in the folder; or without one, those that the hub serves to anyone."""
    if llms:
        return sorted(path.parent.resolve() for path in llms.glob("*/tokenizer.json"))
    return [encoder_folder(None, name) for name in LLMS]


def llm_folder(llms, name):
    """The one that has this in its name, or else the first."""
    folders = llm_folders(llms)
    return next((folder for folder in folders if name in folder.name), folders[0])


def gpt2_ranks():
    """OpenAI's two older rank files, which follow from GPT-2's vocabulary."""
    from transformers.convert_slow_tokenizer import bytes_to_unicode

    byte_of = {char: byte for byte, char in bytes_to_unicode().items()}
    vocab = json.loads(hub_file("openai-community/gpt2", "tokenizer.json").read_bytes())["model"]["vocab"]
    tokens = sorted((rank, bytes(byte_of[c] for c in token)) for token, rank in vocab.items())[:-1]
    spaces = [(50255 + count, b" " * count) for count in range(2, 26)]
    for name, ranks in ("r50k_base", tokens), ("p50k_base", tokens + spaces):
        yield name, b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in ranks)


def rank_files(llms, folder):
    """Put OpenAI's files in a folder, where tiktoken finds them too, and checks their digests."""
    files = dict(gpt2_ranks()) | {p.stem: p.read_bytes() for p in (llms.glob("*/*.tiktoken") if llms else [])}
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["TIKTOKEN_CACHE_DIR"] = str(folder)
    for name, data in files.items():
        url = f"https://openaipublic.blob.core.windows.net/encodings/{name}.tiktoken"
        for file in f"{name}.tiktoken", hashlib.sha1(url.encode()).hexdigest():
            (folder / file).write_bytes(data)
    return {name: folder / f"{name}.tiktoken" for name in sorted(files)}


def wheel_files(requirement, ending, folder):
    """Unpack there the files of a package's wheel whose names end so."""
    kind = ["--python-version=3.11", "--platform=manylinux_2_28_x86_64"]
    subprocess.run(
        [sys.executable, "-m", "pip", "download", "-q", "--no-deps", *kind, "-d", folder, requirement], check=True
    )
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        return sorted(Path(wheel.extract(name, folder)) for name in wheel.namelist() if name.endswith(ending))


@cache
def trl_templates(folder):
    return wheel_files("trl==1.20.0", ".jinja", folder)


@cache
def read_corpora(folder):
    """Each corpus's lines, by name."""
    corpora = {}
    for path in sorted(folder.glob("*.txt*")) if folder else []:
        data = lzma.decompress(path.read_bytes()) if path.suffix == ".xz" else path.read_bytes()
        text = data.decode("utf-8-sig").replace("\r\n", "\n").removesuffix("\n")
        corpora[path.name.split(".")[0]] = text.split("\n")
    return corpora
