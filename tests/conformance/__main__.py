"""Compare wptok with Hugging Face tokenizers. Any difference fails the run."""

import os
import shlex
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from conformance import (
    arrow,
    bpe_training,
    cases,
    chats,
    encoders,
    folders,
    json_reader,
    llms,
    megatron,
    models,
    openai,
    rows,
    text,
    training,
)
from conformance.harness import Harness
from data_sources import argument_parser, parse_arguments

# The longest come first, so that the cores finish together.
SECTIONS = {
    "random-folders": folders.check_random_folders,
    "encoders": encoders.check_texts,
    "encoder-scalars": encoders.check_scalars,
    "templates": chats.check_templates,
    "openai": openai.check_openai,
    "bpe-training": bpe_training.check_bpe_training,
    "jinja": chats.check_jinja,
    "scalars": text.check_scalars,
    "mixes": text.check_mixes,
    "corpora": text.check_corpora,
    "rows": rows.check_truncation,
    "windows": rows.check_windows,
    "labels": rows.check_labels,
    "answers": rows.check_answers,
    "arrays": rows.check_arrays,
    "arrow": arrow.check_arrow,
    "failed-arrow": arrow.check_failed_arrow,
    "megatron": megatron.check_megatron,
    "parquet": arrow.check_parquet,
    "files": models.check_files,
    "transformers": models.check_transformers,
    "added": models.check_added_tokens,
    "trained": models.check_trained,
    "folders": models.check_folders,
    "tfjs": models.check_tfjs,
    "sequences": encoders.check_sequences,
    "fetched": encoders.check_fetched,
    "patterns": llms.check_patterns,
    "llm-cases": llms.check_cases,
    "sentencepiece": llms.check_sentencepiece,
    "bare-folders": llms.check_bare_folders,
    "chats": training.check_chats,
    "targets": training.check_targets,
    "json": json_reader.check_json,
    "cases": cases.check_cases,
    "examples": cases.check_examples,
}


def run_section(args, section):
    began = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        harness = Harness(args, Path(scratch))
        section(harness)
    print(f"{section.__module__}.{section.__name__} took {time.monotonic() - began:.0f} s", flush=True)
    return harness.passed, harness.failed, harness.repeated


def main():
    parser = argument_parser(__doc__, SECTIONS)
    parser.add_argument("--cases", type=Path, help="a folder with reported.jsonl")
    parser.add_argument("--build", type=Path, required=True, help="where the unit tests were built")
    parser.add_argument("--sample", type=int, help="use about this many lines of each corpus")
    parser.add_argument("--also", type=shlex.split, action="append", default=[], help="a command to repeat each run")
    args, sections = parse_arguments(parser, SECTIONS)
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        passed, failed, repeated = map(sum, zip(*pool.map(partial(run_section, args), sections), strict=True))
    print(f"conformance: {passed} passed, {failed} failed" + f", {repeated} runs repeated" * (repeated > 0))
    sys.exit(failed > 0 or passed == 0)


if __name__ == "__main__":
    main()
