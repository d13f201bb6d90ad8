"""Folders drawn at random give AutoTokenizer's ids, or are refused."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

from answers.models import Dice
from conformance import folder_shapes

FOLDERS = 2000
PYTHONS = [Path(f"{sys.prefix}-4/bin/python"), sys.executable]


def ask(argument, data=""):
    """What each version of transformers prints. Its warnings are dropped."""
    script = Path(__file__).with_name("auto_tokenizer.py")
    options = {"input": data, "text": True, "capture_output": True, "check": True}
    outputs = (subprocess.run([python, "-I", script, argument], **options).stdout for python in PYTHONS)
    return [[json.loads(line) for line in output.splitlines()] for output in outputs]


def run_wptok(h, folder, records, *args):
    """The rows, or None for a refusal; and whether there was a note on the versions."""
    data = "".join(json.dumps(dict(zip("ab", record, strict=False))) + "\n" for record in records)
    command = [h.args.wptok, "-v", folder, "-i", "jsonl", "--as-is", "-F", "ids", *args]
    done = subprocess.run(command, input=data, capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    rows = [list(map(int, line.split())) for line in done.stdout.splitlines()]
    return None if done.returncode else rows, "transformers 4" in done.stderr


def judge_texts(rows, noted, answers):
    """If the versions differ on a text, or one cannot load the folder, a note may stand for their ids."""
    for n, row in enumerate(rows):
        ids = [answer["texts"][n] for answer in answers]
        if len(ids) == 2 and ids[0] == ids[1] != row:
            return f"text {n} has {row}, not {ids[0]}"
        if not noted and any(other != row for other in ids):
            return f"text {n} has {row} and no note, where transformers has {ids}"
    return None


def judge(h, folder, task, is_usual, answers):
    """What became of the folder, and what is wrong with that."""
    rows, noted = run_wptok(h, folder, ([text] for text in task["texts"]), "--text", "a")
    if rows is None:
        return "refused", "it is refused" if is_usual and len(answers) == 2 else None
    if len(answers) == 2 and answers[0]["pair"] == answers[1]["pair"]:
        options = ["-n", str(task["length"]), *["--no-pad"] * (not answers[0]["padded"])]
        pair, _ = run_wptok(h, folder, [task["pair"]], "--text", "a,b", *options)
        if pair != [answers[0]["pair"]] and (pair or is_usual):
            return "read", f"the pair has {pair}, not {answers[0]['pair']}"
    return "read with a note" if noted else "read", judge_texts(rows, noted, answers)


def check_random_folders(h):
    types = sorted({name for [names] in ask("types") for name in names})
    count = min(h.args.sample or FOLDERS, FOLDERS)
    seeds = [*((str(n), None) for n in range(count)), *((name, name) for name in types[:: FOLDERS // count])]
    drawn = [folder_shapes.draw(Dice(f"{seed} folder"), types, model_type) for seed, model_type in seeds]
    folders = [h.scratch / str(n) for n in range(len(drawn))]
    for folder, (files, _) in zip(folders, drawn, strict=True):
        folder_shapes.write(folder, files)
    outcomes, faults = Counter(), []
    for folder, (files, is_usual), *answers in zip(
        folders, drawn, *ask("-", "\n".join(map(str, folders))), strict=True
    ):
        answers = [answer for answer in answers if answer]
        outcome, fault = judge(h, folder, files["task"], is_usual, answers)
        outcomes[outcome if answers else "loaded by neither version"] += 1
        faults.append(fault)
    names = [(files["tokenizer_config.json"], files.get("config.json")) for files, _ in drawn]
    summary = ", ".join(f"{number} {outcome}" for outcome, number in outcomes.most_common())
    h.compare(f"random folders ({summary})", names, faults, [None] * len(faults))
