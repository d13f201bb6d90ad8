"""Time one library's fastest call on one file: NAME MODEL FILE CORES MAX_LENGTH [DIGESTS].

The import and the model's loading are left out, and so is reading the file for
a library that takes a list of lines. Each function returns the call to time,
and a function from its result to each line's ids, with no special tokens.
"""

import json
import os
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path


def read_lines(path):
    return Path(path).read_bytes().decode().split("\n")[:-1]


def is_uncased(model):
    return json.loads(Path(model, "tokenizer.json").read_bytes())["normalizer"]["lowercase"]


def unframed(rows):
    """BERT puts one special token at each end."""
    return (list(row)[1:-1] for row in rows)


def ids_of(encodings):
    return (e.ids for e in encodings)


def on_threads(function, parts):
    """For a library that has no threads of its own, but releases the GIL."""
    with ThreadPoolExecutor(len(parts)) as pool:
        return list(pool.map(function, parts))


def shares(lines, cores):
    return [lines[len(lines) * n // cores : len(lines) * (n + 1) // cores] for n in range(cores)]


def tokenizers(model, path, cores, max_length):
    from tokenizers import Tokenizer

    tokenizer, lines = Tokenizer.from_file(f"{model}/tokenizer.json"), read_lines(path)
    if max_length:
        tokenizer.enable_truncation(max_length)
    tokenizer.encode_batch_fast(["warm up"])
    return lambda: tokenizer.encode_batch_fast(lines, add_special_tokens=False), ids_of


def tokenizers_1(model, path, cores, max_length):
    import tokenizers

    tokenizer, lines = tokenizers.Tokenizer.from_file(f"{model}/tokenizer.json").compile(), read_lines(path)
    options = {
        "add_special_tokens": False,
        "padding": None,
        "truncation": tokenizers.Truncation(max_length=max_length) if max_length else None,
    }
    tokenizer.encode_batch(["warm up"], **options)
    return lambda: tokenizer.encode_batch(lines, **options), ids_of


def nanotoken(model, path, cores, max_length):
    import nanotoken

    tokenizer, lines = nanotoken.Tokenizer(f"{model}/tokenizer.json"), read_lines(path) if max_length else None
    source = nanotoken.TextFileSource(path, separator="\n")
    tokenizer.encode_batch(["warm up"], parallel=cores > 1)

    def call():
        if max_length:
            return tokenizer.encode_batch(lines, max_length=max_length, parallel=cores > 1)
        return tokenizer.encode_files(source, parallel=cores > 1)

    return call, lambda result: unframed(result.to_list())


def gigatoken(model, path, cores, max_length):
    import gigatoken

    tokenizer = gigatoken.Tokenizer(f"{model}/tokenizer.json")
    source = gigatoken.TextFileSource([path], separator=b"\n")
    tokenizer.encode_batch(["warm up"], parallel=cores > 1)
    return lambda: tokenizer.encode_files(source, parallel=cores > 1), lambda result: result.to_list()


def tokie(model, path, cores, max_length):
    import tokie

    tokenizer, lines = tokie.Tokenizer.from_json(f"{model}/tokenizer.json"), read_lines(path)
    with tempfile.NamedTemporaryFile() as warm_up:  # its first call finishes loading the model
        Path(warm_up.name).write_text("warm up\n")
        tokenizer.encode_files([warm_up.name], b"\n")
    if max_length:
        tokenizer.enable_truncation(max_length)
        return lambda: tokenizer.encode_batch(lines), lambda result: unframed(e.ids for e in result)

    def rows(result):
        ids, offsets = result
        found = (ids[a:b].tolist() for a, b in pairwise(offsets))
        return (next(found, []) if line else [] for line in lines)  # it drops empty lines

    return lambda: tokenizer.encode_files([path], b"\n", add_special_tokens=False), rows


def fastokens(model, path, cores, max_length):
    import fastokens

    tokenizer, lines = fastokens.Tokenizer.from_file(f"{model}/tokenizer.json"), read_lines(path)
    tokenizer.encode_batch_flat(["warm up"])

    def rows(result):
        ids, offsets = (memoryview(part).cast(code) for part, code in zip(result, "IQ", strict=True))
        return (ids[a:b].tolist() for a, b in pairwise(offsets))

    return lambda: tokenizer.encode_batch_flat(lines), rows


def tiktoken(model, path, cores, max_length):
    """Its ranks are the ids, it has no normalizer, and it takes one expression."""
    import tiktoken
    from tiktoken_ext.openai_public import r50k_pat_str
    from transformers.convert_slow_tokenizer import bytes_to_unicode

    file, lines = json.loads(Path(model, "tokenizer.json").read_bytes()), read_lines(path)
    steps = file["pre_tokenizer"].get("pretokenizers", [file["pre_tokenizer"]])
    (pattern,) = [step["pattern"]["Regex"] for step in steps if step["type"] == "Split"] or [r50k_pat_str]
    byte_of = {char: byte for byte, char in bytes_to_unicode().items()}
    vocab, added = file["model"]["vocab"], {token["content"] for token in file["added_tokens"]}
    ranks = {bytes(byte_of[c] for c in token): rank for token, rank in vocab.items() if token not in added}
    tokenizer = tiktoken.Encoding("model", pat_str=pattern, mergeable_ranks=ranks, special_tokens={})
    tokenizer.encode_ordinary("warm up")
    return lambda: [tokenizer.encode_ordinary(line) for line in lines], iter


def openai(name, path, cores, max_length):
    """tiktoken on one of its own encodings, whose file is in TIKTOKEN_CACHE_DIR."""
    import tiktoken

    tokenizer, lines = tiktoken.get_encoding(name), read_lines(path)
    tokenizer.encode_ordinary("warm up")
    return lambda: [tokenizer.encode_ordinary(line) for line in lines], iter


def blingfire(model, path, cores, max_length):
    import blingfire

    names = {"multilingual": "multi_cased", "chinese": "chinese", "uncased": "base_tok", "cased": "base_cased_tok"}
    name = next(name for part, name in names.items() if part in model.rpartition("bert-base")[2])
    handle = blingfire.load_model(str(Path(blingfire.__file__).with_name(f"bert_{name}.bin")))
    parts = shares(read_lines(path), cores)

    def encode(lines):
        return [
            blingfire.text_to_ids(handle, s, max_length - 2 if max_length else 3 * len(s), 100, True) for s in lines
        ]

    encode(["warm up"])
    return lambda: on_threads(encode, parts), lambda result: (row.tolist() for part in result for row in part)


def flash_tokenizer(model, path, cores, max_length):
    from flash_tokenizer import BertTokenizerFlash

    limit, lines = max_length or 10**6, read_lines(path)
    tokenizer = BertTokenizerFlash(f"{model}/vocab.txt", do_lower_case=is_uncased(model), model_max_length=limit)
    tokenizer.tokenizer.batch_encode(["warm up"], "longest", limit, cores > 1)
    return lambda: tokenizer.tokenizer.batch_encode(lines, "longest", limit, cores > 1), unframed


def tensorflow_text(model, path, cores, max_length):
    import tensorflow as tf
    from tensorflow_text import FastBertTokenizer

    vocab = read_lines(f"{model}/vocab.txt")
    tokenizer = FastBertTokenizer(vocab, token_out_type=tf.int32, lower_case_nfd_strip_accents=is_uncased(model))
    parts = [tf.constant(part) for part in shares(read_lines(path), cores)]
    tokenizer.tokenize(["warm"])

    def rows(result):
        return (row[: max_length - 2 if max_length else None] for part in result for row in part.to_list())

    return lambda: on_threads(tokenizer.tokenize, parts), rows


def trainer(folder, path, cores, size):
    """HF's WordPieceTrainer, which leaves its vocab.txt in the folder."""
    from tokenizers import BertWordPieceTokenizer

    def train():
        tokenizer = BertWordPieceTokenizer()
        tokenizer.train([path], size, min_frequency=0, limit_alphabet=10**6, show_progress=False)
        return tokenizer.save_model(folder)

    return train, None


def gigabpe(output, path, cores, size):
    import gigabpe

    options = {"pretokenizer": "bytelevel", "special_tokens": ["<|endoftext|>"], "threads": cores}
    return lambda: gigabpe.train_tokenizer([path], size, output, **options), None


RIVALS = {
    "tokenizers 1.0.1": tokenizers_1,
    "nanotoken": nanotoken,
    "gigatoken": gigatoken,
    "tokie": tokie,
    "fastokens": fastokens,
    "tiktoken": tiktoken,
    "blingfire": blingfire,
    "flash-tokenizer": flash_tokenizer,
    "tensorflow-text": tensorflow_text,
    "tokenizers": tokenizers,
}
WORDPIECE_ONLY = ["nanotoken", "blingfire", "flash-tokenizer", "tensorflow-text"]


def digests(rows):
    return [hash(tuple(row)) for row in rows]


def main(name, model, path, cores, max_length, digest_path=None):
    os.environ["RAYON_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = cores
    call, rows = (RIVALS | {"trainer": trainer, "gigabpe": gigabpe, "openai": openai})[name](
        model, path, int(cores), int(max_length)
    )
    start = time.perf_counter()
    result = call()
    print("\n" + json.dumps({"seconds": time.perf_counter() - start}), flush=True)
    if digest_path:
        Path(digest_path).write_text(json.dumps(digests(rows(result))))
    os._exit(0)  # freeing the result can take seconds


if __name__ == "__main__":
    main(*sys.argv[1:])
