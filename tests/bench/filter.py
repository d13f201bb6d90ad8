"""wptok as a filter: its memory, and what threads, shards and added tokens cost."""

import json
import os
import statistics
import subprocess
from functools import partial

from bench.timing import figures, process, run_on


def usage(b, *args, program=None, vocab=None):
    """CPU seconds, and peak megabytes."""
    vocab = vocab or b.model() / "vocab.txt"
    command = ["time", "-f%U %S %M", program or b.args.wptok, *args, "-q", "-v", vocab]
    user, system, peak = map(
        float, run_on(2, command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE).stderr.split()
    )
    return user + system, peak * 1024 / 1e6


def memory(b):
    everything = list(b.files.values())
    jobs = {
        "all the corpora, `--offsets --json`": ["--offsets", "--json", *everything],
        "all the corpora, `--offsets -f arrow`": ["--offsets", "-farrow", *everything],
        "a million empty lines, `-n 512`": ["-n512", b.write("empty.txt", [""] * 10**6)],
    }
    figures("Peak memory on two threads", {name: f"{usage(b, *args)[1]:.0f} MB" for name, args in jobs.items()})


def threads(b):
    rows, use = {}, partial(usage, b, vocab=b.model("bert-base-multilingual-cased"))
    for corpus in "english", "multilingual":
        args = ["-fbin", b.files[corpus]]
        pairs = [(use(*args, "-j16"), use(*args, "-j1")) for _ in range(b.args.runs)]
        ratio = statistics.median(many[0] / one[0] for many, one in pairs)
        rows[f"{corpus}: CPU time against `-j1`, and peak memory"] = (
            f"{ratio:.2f}×, {max(p[0][1] for p in pairs):.0f} MB"
        )
        if b.args.release:
            pairs = [(use(*args, "-j16"), use(*args, "-j16", program=b.args.release)) for _ in pairs]
            ratio = statistics.median(now[0] / then[0] for now, then in pairs)
            rows[f"{corpus}: CPU time against the earlier wptok's"] = f"{ratio:.2f}×"
    figures("Sixteen threads on two cores, which shows repeated work and not scaling", rows)


def shards(b):
    lines, rows = b.corpora["english"], {}
    parts = [b.write(f"shard{n}", lines[len(lines) * n // 12 : len(lines) * (n + 1) // 12]) for n in range(12)]
    for program, extension in ("gzip", "gz"), ("zstd", "zst"), ("xz", "xz"), ("bzip2", "bz2"):
        run_on(2, [program, "-1kq", *parts])
        paths = [f"{part}.{extension}" for part in parts]
        ratio = b.ratio(b.wptok("-fbin", *paths, cores=2), process([program, "-dc", *paths]), 5)
        rows[f"time against `{program} -dc` alone on one core"] = f"{ratio:.2f}×"
    figures("English in twelve compressed shards, on two cores", rows)


def serial_share(b, *args):
    command = [b.args.wptok, "-qj1", "-v", b.model() / "vocab.txt", *args]

    def measure():
        seconds = process(command, stderr=b.scratch / "counters", env=os.environ | {"WPTOK_COUNTERS": "1"})()
        return int((b.scratch / "counters").read_text().split("serial_ns=")[1].split()[0]) / 1e9 / seconds

    return f"{100 * b.medians({0: measure}, runs=3)[0]:.1f}%"


def added_tokens(b):
    model = json.loads((b.model() / "tokenizer.json").read_bytes())
    model["added_tokens"] += [{"content": content, "normalized": True} for content in ("new york", "covid19")]
    paths = b.write("added.json", [json.dumps(model)]), b.model() / "tokenizer.json"
    ratio = b.ratio(*(b.wptok("-fbin", b.files["english"], vocab=path) for path in paths))
    figures("Added tokens", {"time on English with `new york` and `covid19`, against none": f"{ratio:.2f}×"})
