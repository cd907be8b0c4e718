"""Time and memory of the command."""

import os
import subprocess
import sys
import time


def run_measured(*arguments: object, status: int = 0) -> tuple[float, float]:
    """Run `anasample`. Returns the seconds, and the peak megabytes of its largest process."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "spacy_anasample", *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, found, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(found) != status:
        sys.exit(f"{command} did not end with status {status}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024
