#!/usr/bin/env python3
"""Time each feature through the command and through the C API, on a small and a large case."""

import argparse
import ctypes
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from data import DATA, LOSSES, write_data

COLUMNS = 30
ROWS = 10_000
REPEATS = 3
BAD_INPUT = 2


@dataclass
class Subject:
    case: Path
    point: str
    box: str
    statement: str
    constants: str


@dataclass
class Feature:
    name: str
    command: list[str]
    function: str
    arguments: tuple[str, ...] = ()
    format: str = "text"


def features(subject: Subject, proof: Path) -> list[Feature]:
    case = str(subject.case)
    witness = (subject.statement, subject.constants)
    return [
        Feature("report", [case], "verify_run"),
        Feature("report as HTML", [case], "verify_run", format="html"),
        Feature("table", ["table", case], "verify_run_table"),
        Feature("eval at a point", ["eval", case, f"--box={subject.point}"], "verify_run_box",
                (subject.point,)),
        Feature("eval on a box", ["eval", case, f"--box={subject.box}"], "verify_run_box",
                (subject.box,)),
        Feature("witness", ["witness", case, witness[0], "--constants", witness[1]],
                "verify_run_witness", witness),
        Feature("check", ["check", str(proof)], "verify_run_check", (str(proof),)),
    ]


def run_command(program: Path, words: list[str]) -> None:
    status = subprocess.run([program, "--quiet", *words], stdout=subprocess.DEVNULL, check=False)
    assert 0 <= status.returncode != BAD_INPUT, words


def run_api(library: ctypes.CDLL, case: Path, feature: Feature) -> None:
    """From a new handle to the rendered report."""
    handle = ctypes.c_void_p(library.verify_new())
    assert feature.name == "check" or library.verify_load_file(handle, bytes(case)) & 1
    arguments = [argument.encode() for argument in feature.arguments]
    assert getattr(library, feature.function)(handle, *arguments) != BAD_INPUT
    library.verify_render(handle, feature.format.encode())
    library.verify_free(handle)


def milliseconds(action: Callable[[], None]) -> str:
    """The least of a few runs, or a single slow one."""
    times: list[float] = []
    while len(times) < REPEATS and sum(times) < 1:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return f"{1000 * min(times):,.1f}"


def measure(build: Path, subject: Subject, proof: Path) -> dict[str, str]:
    program = build / "verify"
    library = ctypes.CDLL(str(build / "src/api/libverify.so"))
    library.verify_new.restype = ctypes.c_void_p
    run_command(program, [str(subject.case), "--certificate", str(proof)])

    def cells(feature: Feature) -> str:
        words = [*feature.command, "--format", feature.format]
        return (f"{milliseconds(lambda: run_command(program, words))} | "
                f"{milliseconds(lambda: run_api(library, subject.case, feature))}")

    return {feature.name: cells(feature) for feature in features(subject, proof)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    build = parser.parse_args().build.resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_data(folder / "data.csv", ROWS, COLUMNS)
        logistic = folder / "logistic.case"
        logistic.write_text(f"param w[{COLUMNS}]\n{DATA}\nloss {LOSSES['logistic']}\nradius 1\n")
        small = Subject(Path("cases/poisson.case"), "1", "0:1", "l0_l1", "L0=10,L1=1e6")
        large = Subject(logistic, ",".join(["0.1"] * COLUMNS), ",".join(["0:0.1"] * COLUMNS),
                        "lipschitz", "L=0.1")
        columns = [measure(build, subject, folder / "proof") for subject in (small, large)]
    print("| ms | small: command | C API | large: command | C API |")
    print("| --- | --- | --- | --- | --- |")
    for feature in columns[0]:
        print(f"| {feature} | {columns[0][feature]} | {columns[1][feature]} |")


if __name__ == "__main__":
    main()
