"""Runs one program, and measures it."""

import os
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from decimal import Decimal

# SCIP's linear algebra would start threads that only spin, and that counts as its time.
SERIAL_LIBRARIES = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@dataclass
class Run:
    output: str
    user: float  # seconds
    cpu: float  # user and system
    wall: float


@dataclass
class Answer:
    """An enclosure of a supremum; `finished` if the program says that it met the tolerance."""

    run: Run
    finished: bool = False
    lo: Decimal = Decimal("-Infinity")
    hi: Decimal = Decimal("Infinity")


def measure(command: list[str], limit: float, folder: str | None = None) -> Run:
    """The program is ended if it is still running after `limit` seconds."""
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        child = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | SERIAL_LIBRARIES,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.DEVNULL,
        )
        watchdog = threading.Timer(limit, child.kill)
        watchdog.start()
        _, status, usage = os.wait4(child.pid, 0)
        wall = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        watchdog.cancel()
        output.seek(0)
        return Run(output.read(), usage.ru_utime, usage.ru_utime + usage.ru_stime, wall)


def peak_megabytes(command: list[str], limit: float) -> tuple[Run, float]:
    """A child of Python starts with Python's peak, so GNU time, which is small, stands between."""
    with tempfile.NamedTemporaryFile("r") as report:
        run = measure(["time", "--quiet", "--format=%M", f"--output={report.name}", *command], limit)
        return run, int(report.read() or 0) / 1024
