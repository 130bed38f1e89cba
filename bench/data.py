#!/usr/bin/env python3
"""Time all verdicts and L on generated data, for logistic regression and least squares."""

import argparse
import json
import os
import random
import subprocess
import tempfile
import time
from pathlib import Path

LOSSES = {"logistic": "log(1 + exp(-y*dot(w, x)))", "least squares": "(dot(w, x) - y)^2/2"}
DATA = 'random (y, x) ~ csv("data.csv", y = "y", x = rest)'
VERDICTS = ("A1,A2,A3,A4,A5,lipschitz,holder,l0_l1,bounded_moment,bounded_variance,"
            "affine_variance,expected_smoothness,convex")


def write_data(path: Path, rows: int, columns: int) -> None:
    """Normal features to six decimals, and labels that depend on the first of them."""
    generator = random.Random(1)
    cells = [f"{generator.gauss(0, 1):.6f}" for _ in range(1 << 16)]
    with path.open("w") as file:
        print("y", *(f"x{j}" for j in range(columns)), sep=",", file=file)
        for _ in range(rows):
            features = generator.choices(cells, k=columns)
            label = 1 if float(features[0]) + generator.gauss(0, 1) > 0 else -1
            file.write(f"{label},{','.join(features)}\n")


def measure(program: str, case: Path) -> str:
    """The last four cells of a row of the table."""
    command = [program, str(case), "--only", f"{VERDICTS},L", "--format", "json", "--time", "120"]
    start = time.monotonic()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        report = json.load(process.stdout)
        usage = os.wait4(process.pid, 0)[2]
    seconds = time.monotonic() - start
    verdicts = [verdict["verdict"] for verdict in report["verdicts"].values()]
    converged = all(row["L"]["converged"] for row in report["table"])
    return (f"{len(verdicts) - verdicts.count('unknown')}/{len(verdicts)} | "
            f"{'yes' if converged else 'no'} | {seconds:.2f} | {usage.ru_maxrss // 1024}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verify", default="build/verify")
    parser.add_argument("--rows", type=int, nargs="+", default=[1000, 10_000, 100_000])
    parser.add_argument("--columns", type=int, default=100)
    options = parser.parse_args()
    print("| model | rows | verdicts settled | L converged | seconds | MB |")
    print("| --- | --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for rows in options.rows:
            write_data(Path(folder, "data.csv"), rows, options.columns)
            for name, loss in LOSSES.items():
                case = Path(folder, "model.case")
                case.write_text(f"param w[{options.columns}]\n{DATA}\nloss {loss}\n")
                print(f"| {name} | {rows:,} | {measure(options.verify, case)} |", flush=True)


if __name__ == "__main__":
    main()
