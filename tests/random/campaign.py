#!/usr/bin/env python3
"""Hold `verify` against an independent evaluator on seeded random models.

Each model gets a few table entries and verdicts, searched both ways. Sampled values must lie in the
enclosures, the points given must attain them, and proved constants must hold far out. Then comes one
of: a replay of the certificate, a witness, or a second run that must agree (another arithmetic, thread
count or tolerance, or the model written another way). Needs mpmath.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

import checks
import models
import terms

ENTRIES = ["L", "G", "grad", "variance", "F_min", "F_max"]
CONSTANTS = {
    "lipschitz": ["L"], "holder": ["L"], "l0_l1": ["L0", "L1"], "bounded_moment": ["C0"],
    "bounded_variance": ["C0"], "affine_variance": ["C0", "C2"], "A1": ["F_lb"],
}
STATEMENTS = [*CONSTANTS, "A2", "A3", "A4", "A5", "expected_smoothness", "convex", "above"]


class Fault(Exception):
    pass


class Trial:
    def __init__(self, seed, options, folder):
        self.options, self.folder = options, Path(folder)
        self.model, self.rng = models.draw_model(seed), random.Random(-seed)
        self.only = self.rng.sample(ENTRIES, 2) + self.rng.sample(STATEMENTS, 4)
        self.counts = Counter(models=1)

    def call(self, *words, statuses=(0, 1, 3)):
        command = [self.options.verify, *map(str, words)]
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
        except subprocess.TimeoutExpired as fault:
            raise Fault(f"hangs: {words}") from fault
        if done.returncode not in statuses:
            raise Fault(f"status {done.returncode}: {words}: {done.stderr.strip()[:300]}")
        return done.stdout

    def report(self, *extra, forms=terms.PLAIN):
        case = self.folder / "model.case"
        case.write_text(self.model.text(forms))
        return json.loads(self.call(case, "--only", ",".join(self.only), "--format", "json", "--tol",
                                    "1e-3", "--threads", "1", "--time", self.options.time, *extra))

    def sampled_faults(self, report):
        for key in set(ENTRIES) & set(self.only):
            self.counts["entries"] += 1
            self.counts["converged"] += report["table"][0][key]["converged"]
            yield from guarded(checks.entry_faults(self.model, key, report["table"][0][key], self.rng))
        for name, verdict in (report["verdicts"] | report["claims"]).items():
            self.counts[verdict["verdict"]] += 1
            if verdict["verdict"] == "proved":
                yield from guarded(checks.proof_faults(self.model, name, verdict, self.rng))

    def witness_faults(self, report):
        name = next((name for name, verdict in report["verdicts"].items()
                     if name in CONSTANTS and verdict["verdict"] == "refuted"), None)
        if not name:
            return
        constants = {key: -20 if key == "F_lb" else 20 for key in CONSTANTS[name]}
        given = ",".join(f"{key}={value}" for key, value in constants.items())
        witness = json.loads(self.call("witness", self.folder / "model.case", name, "--constants",
                                       given, "--format", "json", "--time", self.options.time) or "{}")
        if witness.get("at") and "lhs" in witness:
            self.counts["witnesses"] += 1
            yield from guarded(checks.witness_faults(self.model, name, constants, witness))

    def second_opinion(self, report, check):
        self.counts["comparisons"] += 1
        other = (self.report(forms=terms.REWRITTEN) if check == "rewritten"
                 else self.report(*check.split(), "--cross-check"))
        yield from guarded(checks.disagreements(report, other))
        is_repeat = check in ("--threads 2", "--arithmetic portable")
        if is_repeat and not (report["stopped"] or other["stopped"]):
            if any(report[part] != other[part] for part in ("verdicts", "claims", "table")):
                yield f"the report changes with {check}"

    def faults(self):
        check = self.rng.choice(["replay", "replay", "witness", "witness", "rewritten", "rewritten",
                                 "--threads 2", "--arithmetic portable", "--arithmetic arb", "--tol 1e-7"])
        certificate = self.folder / "proof.json"
        report = self.report("--cross-check", *["--certificate", certificate] * (check == "replay"))
        if "a fault in verify" in json.dumps(report):
            yield "the program contradicts itself"
        yield from self.sampled_faults(report)
        if check == "replay":
            self.call("check", certificate, "--time", 20 * self.options.time, statuses=(0, 3))
            self.counts["replays"] += 1
        else:
            yield from (self.witness_faults(report) if check == "witness"
                        else self.second_opinion(report, check))


def guarded(faults):
    """The first fault. A bound or a proof promises that the loss is defined, too."""
    try:
        yield from [fault for fault in [next(faults, None)] if fault]
    except models.Unreliable:
        return
    except terms.Undefined:
        yield "something is claimed where the loss is undefined"


def run_seed(job):
    seed, options = job
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(seed, options, folder)
        try:
            faults = list(trial.faults())
        except Fault as fault:
            faults = [str(fault)]
    case = f"# --only {','.join(trial.only)}\n{trial.model.text()}"
    return trial.counts, [f"FAULT seed {seed}: {fault}\n{case}" for fault in faults[:1]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--verify", default="build/verify")
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--time", type=float, default=0.3, help="seconds for each run")
    options = parser.parse_args()
    counts = Counter()
    jobs = ((seed, options) for seed in range(options.first, options.first + options.count))
    with Pool(options.jobs) as pool:
        for found, faults in pool.imap(run_seed, jobs):
            counts += found + Counter(faults=len(faults))
            for fault in faults:
                print(fault, flush=True)
    print(", ".join(f"{count} {name}" for name, count in counts.items()))
    print(f"random: {counts['models'] - counts['faults']} passed, {counts['faults']} failed")
    return int(counts["faults"] > 0)


if __name__ == "__main__":
    sys.exit(main())
