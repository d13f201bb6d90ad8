"""Run the examples of a README or manual page in this empty folder: examples.py PAGE [--real] [--openai].

In a literal block, "$ " starts a command, and the lines after it are what it prints; those
that start with "wptok: " are among its notes. In a manual page, a comment before the block
can say "file: NAME" to save it instead, or "needs: PROGRAM" to pass over it if that is
missing. "real: PROGRAM" does the same for a block that also needs a model's weights.

With --real, bert-base-uncased is already there, and the other models come from the hub.
Without it those are stand-ins, whose commands must succeed but may print anything.
No stand-in passes for OpenAI's file, so it is not fetched, unless --openai says that a mirror has it.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

STAND_INS = re.compile("gpt-4o|gpt2|SmolLM2|t5-small")


def blocks(page):
    """Each block's directive, the directive's argument, and its text."""
    if page.suffix == ".md":
        return [("", "", text) for text in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S)]
    found = re.findall(r'^(?:\.\\" (\w+): (\S+)\n)?\.Bd -literal[^\n]*\n(.*?)^\.Ed', page.read_text(), re.M | re.S)
    return [(kind, name, unescape(text)) for kind, name, text in found]


def unescape(text):
    return text.replace("\\&", "").replace("\\(aq", "'").replace("\\e", "\\")


def prepare():
    shutil.copytree(Path(__file__).parents[1] / "data/examples", ".", dirs_exist_ok=True)
    subprocess.run("gzip pages-* && git -c init.defaultBranch=main init -q && git add .", shell=True, check=True)


def stand_in_for_openai():
    """Put a model where fetch would store the encoding."""
    folder = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "wptok/models--o200k_base")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"type": "BPE", "vocab": {"a": 0}, "merges": []}}))


def run_command(command, expected, real, openai):
    if real and command == "wptok fetch google-bert/bert-base-uncased":
        return
    if "gpt-4o" in command and not openai:
        stand_in_for_openai()
        command, real = command.replace("wptok fetch gpt-4o", "true"), False
    if setting := re.fullmatch(r"export (\w+)=(\S+)", command):
        os.environ[setting[1]] = setting[2]
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", command], capture_output=True, text=True, check=False)
    notes = re.findall(r"^wptok: .*\n", expected, re.M)
    output = re.sub(r"^wptok: .*\n", "", expected, flags=re.M)
    as_shown = done.stdout.split() == output.split() and all(note in done.stderr for note in notes)
    if done.returncode != 0 or not (as_shown or (not real and STAND_INS.search(command))):
        sys.exit(f"$ {command}\nexpected:\n{expected}got, with status {done.returncode}:\n{done.stdout}{done.stderr}")


def main(page, *flags):
    count, real = 0, "--real" in flags
    prepare()
    for kind, name, text in blocks(Path(page)):
        if kind == "file":
            Path(name).write_text(text)
        elif kind and not (shutil.which(name) and (real or kind == "needs")):
            print(f"passed over an example that needs {name}")
        else:
            for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                run_command(command, expected, real, "--openai" in flags)
                count += 1
    print(f"{count} commands ran")
    sys.exit(count == 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
