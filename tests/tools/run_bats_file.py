"""Run one bats file, and print its report whole: run_bats_file.py FILE.

A test that takes more than TEST_SECONDS fails by name, and ends its file. BATS_TEST_TIMEOUT would not do:
it stops only the test's own children, and bats then waits for theirs, such as a program inside $(...).
"""

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

FILE = Path(sys.argv[1])
# One test of a sweep runs the program thousands of times.
SECONDS = int(os.environ.get("TEST_SECONDS") or (3000 if FILE.parent.name == "sweeps" else 300))


def prepare():
    """A suite started in the background or under nohup inherits ignored signals, which a shell cannot restore."""
    for number in signal.SIGHUP, signal.SIGINT, signal.SIGPIPE, signal.SIGTERM, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.setpgrp()


def count_results(report):
    return len(re.findall(rb"^(?:not )?ok \d", report.read_bytes(), re.MULTILINE))


def ends_in_time(bats, report):
    results, deadline = 0, time.monotonic() + SECONDS
    while time.monotonic() < deadline:
        with contextlib.suppress(subprocess.TimeoutExpired):
            bats.wait(0.5)
            return True
        if count_results(report) > results:
            results, deadline = count_results(report), time.monotonic() + SECONDS
    return False


def stop(bats):
    """SIGTERM comes first, so that wptok stops its own children, which lead other groups."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(bats.pid, signal.SIGTERM)
        time.sleep(1)
        os.killpg(bats.pid, signal.SIGKILL)
    bats.wait()


def describe_hang(results):
    names = re.findall(r'^@test "(.*)" \{$', FILE.read_text("utf-8"), re.MULTILINE)
    if results >= len(names):
        return f"not ok {results + 1} a test left a process running, for which bats waited {SECONDS} s\n"
    left = len(names) - results - 1
    return f"not ok {results + 1} {names[results]}\n# It took more than {SECONDS} s. Later tests not run: {left}.\n"


def run(report):
    """Return bats' status and its report. Its temporary files go beside that, since it may be killed."""
    with report.open("wb") as out:
        environment = os.environ | {"TMPDIR": str(report.parent)}
        bats = subprocess.Popen(["bats", "--tap", FILE], stdout=out, stderr=out, env=environment, preexec_fn=prepare)
    try:
        if ends_in_time(bats, report):
            return bats.returncode, report.read_bytes()
        return 1, report.read_bytes() + describe_hang(count_results(report)).encode()
    finally:
        if bats.poll() is None:
            stop(bats)


for interruption in signal.SIGHUP, signal.SIGINT, signal.SIGTERM:
    if signal.getsignal(interruption) != signal.SIG_IGN:
        signal.signal(interruption, lambda number, _: sys.exit(128 + number))
with tempfile.TemporaryDirectory() as folder:
    status, text = run(Path(folder, "report"))
sys.stdout.buffer.write(f"# {FILE}\n".encode() + text)
sys.exit(status != 0)
