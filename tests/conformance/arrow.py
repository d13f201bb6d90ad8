"""-f arrow against --json, under pyarrow's full validation; and Parquet against JSON Lines."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from conformance.rows import json_lines
from conformance.text import mixes

EVERY_FIELD = "ids,mask,segments,tokens,words,sequences,special,pieces,length,offsets,record,window"
JOBS = [
    ["--keep=id,more", "-H", "-F", EVERY_FIELD],
    ["-n12", "--overlap=2", "--dtype=int64", "-F", EVERY_FIELD],
    ["-n9", "--pad-side=left", "--dtype=uint16", "-Fids,words"],
    ["--pack", "-n64", "-Fids,special,tokens"],
    ["--pack=whole", "-n64", "--lm-labels", "-Fids,positions"],
    ["--target=t", "-n9", "--target-length=5"],
    ["--keep=whole,real,flag,name", "--types=whole=int,real=float,flag=bool,name=string", "-Fids"],
    ["--label=id", "--float-labels"],
    ["--label=set", "--multi-label", "--labels=a,b,c"],
    ["--spans=spans", "--labels=O,B-x,I-x", "-Fids"],
    ["chunk", "-n50", "--prefix={id}: ", "--keep=id"],
]


def records_of(texts):
    for n, text in enumerate(texts):
        record = {"id": n, "t": text, "more": [None, "é"][n % 2], "set": [n % 3], "spans": [[0, len(text) // 2, "x"]]}
        typed = {"whole": -(n**5), "real": n / 7, "flag": n % 3 == 0, "name": str(n)}
        yield record | (typed if n % 5 else dict.fromkeys(typed))


def as_arrow_has_it(row):
    kept = {k: v if isinstance(v, str) else json.dumps(v) for k, v in row.items() if k in ("id", "more")}
    return row | kept


def check_arrow(h):
    for texts in [], [*mixes(20, 3000), "long " * 300000]:
        data = json_lines(records_of(texts))
        for job in JOBS:
            args = [*job, "-q", "-v", h.berts["bert-base-uncased"], "-ijsonl", "--text=t"]
            table = pa.ipc.open_stream(h.run([*args, "-farrow"], data)).read_all()
            table.validate(full=True)
            lines = h.lines([*(arg for arg in args if "--dtype" not in str(arg)), "--json"], data)
            expected = [as_arrow_has_it(json.loads(line)) for line in lines]
            h.compare(f"arrow, {' '.join(job)[:40]}", range(len(expected)), table.to_pylist(), expected)


def check_failed_arrow(h):
    command = [h.args.wptok, "-vbuiltin", "-farrow"]
    stream = subprocess.run(command, input=b"one\n\xff\n", capture_output=True, check=False).stdout
    try:
        outcome = pa.ipc.open_stream(stream).read_all().num_rows
    except pa.ArrowInvalid:
        outcome = "an error"
    h.compare("arrow, after a failure", ["a bad second line"], [outcome], ["an error"])


def check_parquet(h):
    records, path = list(records_of(mixes(21, 3000))), h.scratch / "records.parquet"
    table = pa.Table.from_pylist([{"t": r["t"], "set": r["set"], "x": float("nan")} for r in records])
    pq.write_table(table, path, row_group_size=100)
    os.environ["PATH"] += os.pathsep + str(Path(sys.executable).parent)  # for duckdb
    args = ["-v", h.berts["bert-base-uncased"], "--text=t", "--keep=set"]
    h.compare("Parquet", records, h.rows([*args, path], ""), h.rows([*args, "-ijsonl"], json_lines(records)))
