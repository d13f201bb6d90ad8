"""The corpus commands: stats, chunk, count and packing beside plain rows, and train beside Hugging Face."""

import json

from tokenizers import BertWordPieceTokenizer

from bench.timing import figures, process, rival, run_on, table
from data_sources import encoder_folder, llm_folders


def commands(b):
    path = b.files["english"]
    ratios = {name: b.ratio(b.wptok(*name.split(), path), b.wptok(path)) for name in ("stats", "chunk -n 128")}
    figures("Commands, on English", {f"time of `{name}` against `encode`": f"{r:.2f}×" for name, r in ratios.items()})


def language_models(b):
    model, lines, rows = llm_folders(b.args.llms)[-1], b.corpora["english"], []
    chats = b.write("chats.jsonl", (json.dumps({"q": s[: len(s) // 3], "a": s[len(s) // 3 :]}) for s in lines))

    def ratio(args, base):
        return f"{b.ratio(b.wptok(*args, vocab=model), b.wptok(*base, vocab=model)):.2f}×"

    for title, source in ("lines", [b.files["english"]]), ("with `--prefix`", [chats, "--text=a", "--prefix={q}"]):
        for mode in "stream", "whole":
            packing = [f"--pack={mode}", "-n2048", "--lm-labels"]
            plain = ([*source, "--eos", "-f", name] for name in ("tsv", "json", "arrow"))
            rows.append([f"`--pack={mode}`, {title}", *(ratio(args + packing, args) for args in plain)])
    table(
        f"Packing with `--lm-labels` against plain rows: {model.name}, English", ["Job", "TSV", "JSON", "Arrow"], rows
    )
    path = b.files["english"]
    counts = {f"`{job}`": ratio([*job.split(), path], ["-fbin", path]) for job in ("count", "count -i lines")}
    figures("Counting against `-f bin` of the lines", counts)


def output(b, *args):
    return run_on(2, [b.args.wptok, *args], capture_output=True, text=True).stdout


def train(b):
    lines, ours, rows = b.corpora["english"], b.scratch / "ours.txt", []
    seen = b.write("seen.txt", (line for n, line in enumerate(lines) if n % 10))
    held_out = b.write("held-out.txt", lines[::10])
    for size in 8000, 30000:
        measures = {
            "wptok": process([b.args.wptok, "train", f"--size={size}", "-o", ours, seen], cores=2),
            "HF": rival("trainer", b.scratch, seen, 2, size),
        }
        s = b.medians(measures, runs=3)
        a, z = (json.loads(output(b, "stats", "--json", "-v", v, held_out)) for v in (ours, b.scratch / "vocab.txt"))
        ids = [list(map(int, row.split())) for row in output(b, "-Fids", "-v", ours, held_out).splitlines()]
        same = ids == [e.ids for e in BertWordPieceTokenizer(str(ours)).encode_batch(lines[::10])]
        pairs = [
            f"{a['tokens']:,} / {z['tokens']:,}",
            f"{a['unknown']} / {z['unknown']}",
            f"{s['wptok']:.1f} / {s['HF']:.1f}",
        ]
        rows.append([f"{size:,}", *pairs, "yes" if same else "no"])
    header = ["Entries", "Tokens", "Unknown", "Seconds", "HF gives the same ids"]
    table("Training WordPiece on nine tenths of English, tested on the other: wptok / HF", header, rows)


def bpe_row(b, text):
    base, path = encoder_folder(b.args.encoders, "openai-community/gpt2") / "tokenizer.json", b.files[text]
    command = [b.args.wptok, "train", "-qj1", "-v", base, "--size=30000", "-o", b.scratch / "ours.json", path]
    ours, theirs = process(command), rival("gigabpe", b.scratch / "theirs.json", path, 1, 30000)
    peak = run_on(1, ["time", "-f%M", *command], capture_output=True).stderr
    return [
        text,
        f"{b.medians({0: ours}, 3)[0]:.2f}",
        f"{b.ratio(theirs, ours, 5):.1f}×",
        f"{int(peak) * 1024 / 1e6:.0f} MB",
    ]


def train_bpe(b):
    rows = (bpe_row(b, text) for text in ("english", "multilingual", "chinese"))
    table(
        "Training 30,000 entries of BPE with GPT-2's rules",
        ["Text", "Seconds", "Lead over gigabpe", "Peak memory"],
        rows,
    )
