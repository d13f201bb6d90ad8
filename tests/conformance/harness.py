"""Running wptok, and reporting how its rows differ from the expected ones."""

import json
import shlex
import subprocess
from functools import cached_property

from tokenizers import Tokenizer

from data_sources import BERTS, model_folder, read_corpora

ATTRIBUTES = {
    "ids": "ids",
    "mask": "attention_mask",
    "segments": "type_ids",
    "words": "word_ids",
    "sequences": "sequence_ids",
    "special": "special_tokens_mask",
    "offsets": "offsets",
}


def load(path):
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def row_of(encoding, fields):
    values = (getattr(encoding, ATTRIBUTES[field]) for field in fields)
    return [[list(v) for v in value] if f == "offsets" else value for f, value in zip(fields, values, strict=True)]


def as_records(texts, end):
    """wptok skips a BOM at the start of the file and of each record, so these protect the texts' own."""
    return "\ufeff" + "".join(f"\ufeff{text}{end}" for text in texts)


class Harness:
    def __init__(self, args, scratch):
        self.args, self.scratch = args, scratch
        self.passed = self.failed = self.repeated = 0

    @cached_property
    def berts(self):
        return {name: model_folder(self.args.models, name) for name in BERTS}

    @cached_property
    def corpora(self):
        return {name: sample(lines, self.args.sample) for name, lines in read_corpora(self.args.corpora).items()}

    def run(self, args, data="", **options):
        """wptok's output. Each command of --also must print the same, unless the output is a file."""

        def output_of(program):
            command = [*program, *map(str, args)]
            return subprocess.run(command, input=data.encode(), stdout=subprocess.PIPE, check=True, **options).stdout

        output = output_of([self.args.wptok])
        for program in self.args.also if "-o" not in args else []:
            self.repeated += 1
            if output_of(program) != output:
                print(f"DIFFERS {shlex.join([*program, *map(str, args)])}: not what wptok printed", flush=True)
                self.failed += 1
        return output

    def lines(self, args, data):
        return self.run([*args, "-q"], data).decode().split("\n")[:-1]

    def rows(self, args, data):
        return (list(json.loads(line).values()) for line in self.lines([*args, "--json"], data))

    def encode(self, args, texts, fields):
        """wptok's rows for texts, which can hold NUL or line ends but not both."""
        end = "\n" if any("\0" in text for text in texts) else "\0"
        args = [*args, "-F", ",".join(fields), "--as-is", *["-z"] * (end == "\0")]
        return self.rows(args, as_records(texts, end))

    def compare(self, name, inputs, got, expected):
        differing = [(i, g, e) for i, g, e in zip(inputs, got, expected, strict=True) if g != e]
        print(f"{'DIFFERS' if differing else 'same':8}{name}: {len(differing)} of {len(inputs)} differ", flush=True)
        for case in sorted(differing, key=lambda case: len(repr(case)))[:2]:
            for label, value in zip(("input", "wptok", "HF"), case, strict=True):
                print(f"  {label:>5}: {ascii(value)[:600]}")
        self.failed += bool(differing)
        self.passed += not differing

    def compare_texts(self, name, args, tokenizer, texts):
        """Ids, word ids and offsets; and ids alone, which take another path."""
        fields = ["ids", "words", "offsets"]
        batches = (tokenizer.encode_batch(texts[at : at + 5000]) for at in range(0, len(texts), 5000))
        expected = (row_of(encoding, fields) for batch in batches for encoding in batch)
        got = zip(self.encode(args, texts, fields), self.encode(args, texts, ["ids"]), strict=True)
        self.compare(name, texts, got, ((row, row[:1]) for row in expected))


def sample(lines, count):
    return lines[:: max(1, len(lines) // count)] if count else lines
