"""Timing whole processes, in interleaved rounds, and printing the results."""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

from data_sources import PYTHON_1, model_folder, read_corpora

CPUS = sorted(os.sched_getaffinity(0))


def run_on(cores, command, **options):
    """Run a command on that many CPUs; it inherits them from this process."""
    os.sched_setaffinity(0, CPUS[:cores])
    try:
        return subprocess.run(list(map(str, command)), check=True, **options)
    finally:
        os.sched_setaffinity(0, CPUS)


def process(command, cores=1, stdin=os.devnull, stdout=os.devnull, stderr=os.devnull, env=None):
    """A function that runs the command and returns its seconds, start to exit."""

    def measure():
        with open(stdin, "rb") as source, open(stdout, "wb") as sink, open(stderr, "wb") as log:
            start = time.perf_counter()
            run_on(cores, command, stdin=source, stdout=sink, stderr=log, env=env)
            return time.perf_counter() - start

    return measure


def cpu_time(command, env=os.environ):
    """The same for its CPU seconds, with the least that Python can add to them."""
    words, quiet = list(map(str, command)), [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    program = shutil.which(words[0])

    def measure():
        os.sched_setaffinity(0, CPUS[:1])
        _, status, used = os.wait4(os.posix_spawn(program, words, env, file_actions=quiet), 0)
        os.sched_setaffinity(0, CPUS)
        assert status == 0, words
        return used.ru_utime + used.ru_stime

    return measure


def rival_command(name, *args):
    return [
        PYTHON_1 if name == "tokenizers 1.0.1" else sys.executable,
        Path(__file__).with_name("rival.py"),
        name,
        *args,
    ]


def rival(name, model, path, cores=1, max_length=0, *digest_path):
    """The same for a Python library, which times its own call in a new process."""

    def measure():
        command = rival_command(name, model, path, cores, max_length, *digest_path)
        return json.loads(run_on(cores, command, capture_output=True).stdout.splitlines()[-1])["seconds"]

    return measure


def table(title, header, rows):
    print(f"\n### {title}\n")
    for row in itertools.chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def figures(title, results):
    table(title, ["Measure", "Result"], results.items())


class Bench:
    def __init__(self, args, scratch):
        self.args, self.scratch = args, scratch
        os.environ["WPTOK_CACHE"] = str(scratch / "cache")
        self.corpora = read_corpora(args.corpora)
        self.files = {name: self.write(f"{name}.txt", lines) for name, lines in self.corpora.items()}
        self.one_line = self.write("one.txt", ["Hello, world!"])

    def write(self, name, lines):
        (self.scratch / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
        return self.scratch / name

    def model(self, name="bert-base-uncased"):
        return model_folder(self.args.models, name)

    def wptok(self, *args, vocab=None, cores=1, program=None, **streams):
        vocab = vocab or self.model() / "vocab.txt"
        return process([program or self.args.wptok, *args, "-q", "-v", vocab, f"-j{cores}"], cores, **streams)

    def medians(self, measures, runs=None):
        """Each round takes every measure once."""
        seconds = {name: [] for name in measures}
        for _ in range(runs or self.args.runs):
            for name, measure in measures.items():
                seconds[name].append(measure())
        return {name: statistics.median(values) for name, values in seconds.items()}

    def ratio(self, measure, base, runs=None):
        """The median of back-to-back ratios, since the machine's speed drifts."""
        return statistics.median(measure() / base() for _ in range(runs or self.args.runs))
