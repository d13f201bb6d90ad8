"""Give each command each option: it must change something, or be refused.

The options come from --help, so a new one fails here until it has a sample value.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

TEXT = "Hello, Café kités KITES kites [MASK] qq 😀 red hello\tone two, two\nred\0green\n".encode()
COMMANDS = {
    "encode": ([], TEXT),
    "decode": ([], b"2 5 24 1 27 28 0 3\t6\n"),
    "count": (["-i", "lines"], TEXT),
    "chunk": (["-n", "9"], TEXT),
    "words": ([], TEXT),
    "stats": ([], TEXT),
    "train": (["--size", "150"], TEXT),
    "vocab": (["--export"], b""),
}
VALUES = {
    "model": "builtin",
    "vocab": "builtin", "config": "word-lm", "add-token": "qq", "input": "files", "text": "2", "keep": "1",
    "unk-token": "red", "cls-token": "red", "sep-token": "red", "pad-token": "red", "prefix": "one ",
    "delimiter": ";", "encoding": "utf-16", "max-record-bytes": "2", "max-length": "5", "overlap": "2",
    "truncate": "error", "truncate-side": "left", "pad-side": "left", "max-first": "1", "label": "1",
    "labels": "a", "spans": "1", "align": "all", "answer": "1,2", "position-unit": "byte", "head": "1",
    "chat": "1", "tools": "1", "chat-template": "stop.txt", "chat-vars": "{}", "learn": "last",
    "stop-words": "stop.txt", "relation": "1", "entity": "1", "max-unknown": "0", "size": "120", "add": "2",
    "min-count": "3", "token": "red", "id": "5", "revision": "v2", "fields": "tokens", "format": "arrow",
    "dtype": "int64", "output": "out", "completion": "fish", "invalid": "replace", "rejects": "bad",
    "quotes": "csv", "eos-token": "red", "target": "1", "target-length": "4", "types": "1=int",
}  # fmt: skip
# These are not meant to show in the output.
UNSEEN = {"threads", "quiet"}
# The run without them is the same run.
DEFAULTS = {"chunk --json", "vocab --export"}
# In decode these show only in the spelling of a normalized added token.
CASES = {"cased": [], "uncased": ["-c", "cased.yaml"], "keep-accents": [], "strip-accents": ["--cased"]}
# What the rest of a run must be like for an option to show: more input, and more arguments.
SETTINGS = {
    "invalid": (b"\xff\n", []), "rejects": (b"\xff\n", []), "uncased": (b"", ["-c", "cased.yaml"]),
    "train --input": (b"", ["--max-record-bytes=75"]), "as-is": (b"", ["-iconll", "numbered.conll"]),
    "decode --quotes": (b'"5"\n', []), "strip-accents": (b"", ["--cased"]), "encode --pretokenized": (b"", ["-Fwords"]),
    "count --pretokenized": (b"a\xc2\xa0b\n", ["-c", "ascii.yaml"]),
    "train --pretokenized": (b"a\xc2\xa0b\n", ["-c", "word-lm"]),
    **{f"decode --{name}": (b"58\n", ["-v", "added", *case]) for name, case in CASES.items()},
}  # fmt: skip


def run(command, args, data):
    done = subprocess.run(["wptok", command, *args], input=data, capture_output=True, check=False)
    return done.returncode, done.stdout, done.stderr


def options_of(command):
    listing = run(command, ["--help"], b"")[1].decode()
    return set(re.findall(r"(?:^ +|, )--([\w-]+)", listing, re.MULTILINE))


def main():
    Path("stop.txt").write_text("red\n")
    Path("numbered.conll").write_text("1 red" + " _" * 8)
    Path("cased.yaml").write_text("cased: true\n")
    Path("ascii.yaml").write_text("white-space: ascii\n")
    Path("added").mkdir()
    shutil.copy(os.environ["WPTOK_VOCAB"], "added/vocab.txt")
    Path("added/added_tokens.json").write_text('{"Zébra": 58}')
    options = {name for command in [*COMMANDS, "fetch"] for name in options_of(command)}
    assert len(options) > 50
    idle = []
    for command, (args, data) in COMMANDS.items():
        for name in options - UNSEEN:
            if f"{command} --{name}" in DEFAULTS:
                continue
            more, setting = SETTINGS.get(f"{command} --{name}") or SETTINGS.get(name, (b"", []))
            option = f"--{name}={VALUES[name]}" if name in VALUES else f"--{name}"
            result = run(command, [*args, *setting, option], data + more)
            assert b"needs a value" not in result[2], option
            if result[0] != 2 and result == run(command, [*args, *setting], data + more):
                idle.append(f"{command} {option}")
    print(*sorted(idle), sep="\n", end="")
    return bool(idle)


sys.exit(main())
