"""The cost of each input and output format, and how much of it is serial."""

import csv
import json

from bench.filter import serial_share
from bench.timing import figures, process, table


def format_jobs(b):
    lines, plain = b.corpora["english"], b.files["english"]
    jsonl = b.write("english.jsonl", (json.dumps({"id": n, "text": line}) for n, line in enumerate(lines)))
    with open(b.scratch / "english.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(lines)])
    return {
        "lines": ["-fbin", plain],
        "JSON Lines": ["-fbin", "--text=text", jsonl],
        "JSON Lines to `--keep '*' -F length --json`": ["--text=text", "--keep=*", "-Flength", "--json", jsonl],
        "CSV": ["-fbin", "--text=text", file.name],
        "`--encoding latin1`": ["-fbin", "--encoding=latin1", plain],
        "`--pack -n 512`": ["-fbin", "--pack", "-n512", plain],
        "`-f arrow -F ids`": ["-farrow", "-Fids", plain],
        "`-f megatron`, to a file": ["-fmegatron", "-o", b.scratch / "indexed", plain],
        "`-F ids`": ["-Fids", plain],
        "`-f tsv --offsets`": ["--offsets", plain],
    }


def formats(b):
    jobs, plain = format_jobs(b), b.files["english"]
    base = b.wptok(*jobs["lines"])
    rows = ([name, f"{b.ratio(b.wptok(*args), base):.2f}×", serial_share(b, *args)] for name, args in jobs.items())
    table("Formats, on English", ["Input or output", "Time against lines to `-f bin`", "Serial share"], rows)
    ids, tr = b.wptok("-Fids", plain), process(["tr", "a-z", "A-Z"], stdin=plain)
    offsets = b.ratio(b.wptok("-Fids", "--offsets", plain), ids)
    figures(
        "Text output",
        {
            "`-F ids` against `tr a-z A-Z`": f"{b.ratio(ids, tr):.1f}×",
            "`--offsets` against `-F ids`": f"{offsets:.1f}×",
        },
    )
