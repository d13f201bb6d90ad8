"""Run the examples of a README or manual page here: examples.py PAGE [--real].

In a literal block, "$ " starts a command, and the lines after it are what it
prints. In a manual page, a comment before the block can say "file: NAME" to
save it instead, or "needs: PROGRAM" to pass over it if that is missing.

With --real, the real bert-base-uncased is already there and is not fetched.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path


def blocks(page):
    """Each block's directive, the directive's argument, and its text."""
    if page.suffix == ".md":
        return [("", "", text) for text in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.M | re.S)]
    found = re.findall(r'^(?:\.\\" (\w+): (\S+)\n)?\.Bd -literal[^\n]*\n(.*?)^\.Ed', page.read_text(), re.M | re.S)
    return [(kind, name, text.replace("\\&", "").replace("\\e", "\\")) for kind, name, text in found]


def run_command(command, expected, real):
    if real and command.startswith("wptok fetch"):
        return
    output = subprocess.run(["bash", "-eo", "pipefail", "-c", command], stdout=subprocess.PIPE, text=True, check=True)
    if output.stdout.split() != expected.split():
        sys.exit(f"$ {command}\nexpected:\n{expected}got:\n{output.stdout}")


def main(page, *flags):
    count = 0
    for kind, name, text in blocks(Path(page)):
        if kind == "file":
            Path(name).write_text(text)
        elif kind == "needs" and not shutil.which(name):
            print(f"passed over an example that needs {name}")
        else:
            for command, expected in re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                run_command(command, expected, "--real" in flags)
                count += 1
    print(f"{count} commands ran")
    sys.exit(count == 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
