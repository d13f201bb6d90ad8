"""Measure wptok. The method and the current figures are in README.md here."""

import tempfile
from pathlib import Path

from bench import chats, commands, field, filter, formats, hostile, models, release, shortcuts
from bench.timing import Bench
from data_sources import argument_parser, parse_arguments

SECTIONS = {
    "release": release.release,
    "startup": models.startup,
    "any-model": models.any_model,
    "memory": filter.memory,
    "threads": filter.threads,
    "shards": filter.shards,
    "added": filter.added_tokens,
    "rivals": field.rivals,
    "openai": field.openai,
    "shortcuts": shortcuts.shortcuts,
    "hostile": hostile.hostile,
    "commands": commands.commands,
    "language-models": commands.language_models,
    "chats": chats.chats,
    "train": commands.train,
    "train-bpe": commands.train_bpe,
    "formats": formats.formats,
}


def main():
    parser = argument_parser(__doc__, SECTIONS)
    parser.add_argument("--release", type=Path, help="an earlier wptok to compare with")
    parser.add_argument("--rivals", type=lambda names: names.split(","), help="only these")
    parser.add_argument("--runs", type=int, default=9, help="rounds to take the median of")
    args, sections = parse_arguments(parser, SECTIONS)
    if not args.corpora:
        parser.error("name a folder with english, multilingual, chinese and messy .txt files: make bench CORPORA=DIR")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args, Path(scratch))
        for section in sections:
            section(bench)


main()
