"""OpenAI's encodings against tiktoken, fetched by name from a mock of their host."""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import tiktoken
from tiktoken.model import MODEL_PREFIX_TO_ENCODING, MODEL_TO_ENCODING, encoding_name_for_model

from conformance.encoders import AWKWARD
from conformance.text import SCALARS, mixes
from data_sources import rank_files

EDGES = ["1234567", "I'M", "'ſ", "'LL", "aB", "/\n", "\n  ", " \n", "\r\n", "<|endoftext|>", "<|endofprompt|>"]


def check_names(h, served):
    names = [*MODEL_TO_ENCODING, *(f"{prefix}x" for prefix in MODEL_PREFIX_TO_ENCODING)]
    names = [name for name in names if encoding_name_for_model(name) in served]
    got = (
        h.lines(["vocab", "-v", name, "--token=<|endoftext|>"], "") + h.lines(["vocab", "-v", name], "")[:1]
        for name in names
    )
    got = ((int(eos), Path(source).parent.name) for eos, source in got)
    encodings = map(tiktoken.encoding_for_model, names)
    h.compare("OpenAI's names", names, got, ((e.eot_token, f"models--{e.name}") for e in encodings))


def check_encoding(h, name, path):
    encoding = tiktoken.get_encoding(name)
    step = 7 if h.args.sample else 1
    texts = mixes(23, 3000 if h.args.sample else 50000, [*AWKWARD, *EDGES])
    texts += [
        " ".join(f"a{c}b {c}{c} A{c}'s{c}1" for c in SCALARS[at : at + 64 : step])
        for at in range(1, len(SCALARS), 64 * step)
    ]
    texts += [line for lines in h.corpora.values() for line in lines]
    rows = encoding.encode_ordinary_batch(texts, num_threads=1)
    h.compare(f"{name}, ids", texts, h.encode(["-v", name], texts, ["ids"]), ([ids] for ids in rows))

    got = h.encode(["-v", name, "--allow-special"], texts[:3000], ["ids"])
    h.compare(
        f"{name}, --allow-special",
        texts[:3000],
        got,
        ([encoding.encode(text, allowed_special="all")] for text in texts[:3000]),
    )
    refusal = subprocess.run(
        [h.args.wptok, "-v", name, "--add-token=<e>", os.devnull], capture_output=True, check=False
    )
    h.compare(f"{name}, a token that could never match", [name], [b"needs --allow-special" in refusal.stderr], [True])

    retyped = h.scratch / "retyped.txt"
    retyped.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    got = h.encode(["-v", retyped, "--eos"], texts[:300], ["ids"])
    h.compare(f"{name} with CRLF, and --eos", texts[:300], got, ([[*ids, encoding.eot_token]] for ids in rows[:300]))

    rows = [ids[n % 3 :] for n, ids in enumerate(rows[:3000])] + [
        list(map(encoding.encode_single_token, encoding.special_tokens_set))
    ]
    got = h.rows(["decode", "-v", name, "--keep-special"], "".join(" ".join(map(str, ids)) + "\n" for ids in rows))
    h.compare(f"{name}, decoded", rows, got, ([encoding.decode(ids)] for ids in rows))


@contextmanager
def mirror(h):
    """Serve the files on loopback. Give them by name, and the variables that send fetch there."""
    served = rank_files(h.args.llms, h.scratch / "hub/openai/files/main")
    mock = [sys.executable, Path(__file__).parent.parent / "tools/mock_hub.py", h.scratch / "hub"]
    with subprocess.Popen(mock, stdout=subprocess.PIPE, text=True) as host:
        try:
            endpoint = f"http://127.0.0.1:{host.stdout.readline().strip()}/openai/files/resolve/main"
            yield served, {"WPTOK_OPENAI_ENDPOINT": endpoint, "no_proxy": f"127.0.0.1,{os.environ.get('no_proxy', '')}"}
        finally:
            host.terminate()


def check_openai(h):
    with mirror(h) as (served, settings), patch.dict(os.environ, settings, XDG_DATA_HOME=str(h.scratch)):
        for name, path in served.items():
            h.run(["fetch", "-q", name])
            check_encoding(h, name, path)
        check_names(h, served)
