"""wptok against an earlier release: every model under each kernel, and every command."""

import os
import subprocess

from bench.field import encoder_workloads, regroup, wordpiece_workloads
from bench.formats import format_jobs
from bench.timing import process, run_on, table

KERNELS = "", "avx2", "portable"


def row(b, measure, runs=None):
    """The ratio under each kernel, given a function from a program and its environment to a measure."""
    programs = b.args.wptok, b.args.release
    for kernel in KERNELS:
        env = os.environ | {"WPTOK_SIMD": kernel}
        yield f"{b.ratio(*(measure(program, env) for program in programs), runs):.2f}"


def encoding(b, *args, vocab=None):
    return lambda program, env: b.wptok(*args, vocab=vocab, program=program, env=env)


def is_new(b, args):
    """Whether the earlier program refuses the job, as it does an option that it lacks."""
    try:
        b.wptok(*args, program=b.args.release)()
    except subprocess.CalledProcessError:
        return True
    return False


def models(b):
    for title, model, lines in *wordpiece_workloads(b), *encoder_workloads(b):
        job = encoding(b, "-fbin", b.write("race.txt", lines), vocab=model / "tokenizer.json")
        yield [f"{model.name}, {title}", *row(b, job)]
    yield [f"{b.model().name}, one line", *row(b, encoding(b, b.one_line), 51)]


def commands(b):
    lines = b.corpora["english"][::4]
    text, short = b.write("text.txt", lines), b.write("short.txt", regroup(" ".join(lines).split(), 10))
    ids, few = b.scratch / "ids.txt", b.write("few.txt", lines[::10])
    run_on(1, [b.args.wptok, "-qFids", "-v", b.model() / "vocab.txt", text, "-o", ids])
    jobs = format_jobs(b) | {
        "`-n 32`": ["-fbin", "-n32", text],
        "`-n 128`": ["-fbin", "-n128", text],
        "`--pretokenized`": ["--pretokenized", "-Fids,words", text],
        "`-F tokens`": ["-Ftokens", text],
        "`decode`": ["decode", ids],
        "`stats`": ["stats", text],
        "`words`": ["words", few],
        "`chunk`": ["chunk", "-n128", text],
        "`chunk`, short lines": ["chunk", "-n128", short],
        "`chunk`, one document": ["chunk", "-ifiles", "-n256", text],
    }
    for title, args in jobs.items():
        yield [title, *(["new"] * len(KERNELS) if is_new(b, args) else row(b, encoding(b, *args)))]
    yield ["`train`", *row(b, lambda program, env: process([program, "train", "-j1", "--size=8000", text], env=env))]


def release(b):
    if b.args.release:
        header = ["Workload", "Best kernel", *KERNELS[1:]]
        table("Time against the earlier wptok: `-f bin`", header, models(b))
        table("Time against the earlier wptok: BERT on English", header, commands(b))
