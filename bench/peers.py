"""Poses a supremum to Ibex, SCIP or Sollya, and reads the answer."""

import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import Path

from formulas import Model, Term, square_norm
from process import Answer, Run, measure

TOLERANCE = 1e-6

# Each uses its argument once, which keeps interval enclosures tight.
INTERVAL_FUNCTIONS = {"fall": "(1/(1+exp({})))", "bell": "(1/(2+2*cosh({})))"}
SCIP_FUNCTIONS = {
    "fall": "(1/(1+exp({})))",
    "bell": "(0.25-(1/(1+exp({}))-0.5)^2)",
    "tanh": "(1-2/(1+exp(2*{})))",
    "sqrt": "(({})^0.5)",
}


@dataclass
class Task:
    model: Model
    key: str
    radius: int

    @property
    def goal(self) -> Term:
        return self.model.goals[self.key]

    @property
    def is_squared(self) -> bool:
        return self.key == "grad" and self.model.size > 1

    @property
    def tolerance(self) -> float:
        return 2 * TOLERANCE if self.is_squared else TOLERANCE

    def names_in(self, term: Term) -> Iterator[str]:
        """Each name after those that it needs."""
        for operand in term.operands:
            yield from self.names_in(operand)
        if term.head in self.model.named:
            yield from self.names_in(self.model.named[term.head])
        yield term.head

    def named_terms(self) -> dict[str, Term]:
        named = self.model.named
        return {name: named[name] for name in self.names_in(self.goal) if name in named}

    def region(self) -> tuple[dict[str, tuple[int, int]], list[Term]]:
        """The bounds on each variable, and terms that are >= 0."""
        model, radius = self.model, self.radius
        weights, directions = model.vector("w"), model.vector("v")
        bounds = {
            w.head: (0 if i in model.nonnegative else -radius, radius) for i, w in enumerate(weights)
        }
        constraints = [radius**2 - square_norm(weights), *model.ordered] if model.size > 1 else []
        if directions[0].head in self.names_in(self.goal):
            bounds |= {v.head: (-1 if i else 0, 1) for i, v in enumerate(directions)}
            constraints.append(1 - square_norm(directions))
        return bounds, constraints


def write(term: Term, functions: dict[str, str], leaf: Callable[[str], str] = str) -> str:
    operands = [write(operand, functions, leaf) for operand in term.operands]
    if len(operands) == 2:
        return f"({term.head.join(operands)})"
    if operands:
        return functions.get(term.head, term.head + "({})").format(*operands)
    return leaf(term.head)


def run_on_file(command: list[str], name: str, lines: list[str], limit: float) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_text("\n".join(lines) + "\n")
        return measure(command, 1.2 * limit + 0.5, folder)


def ask_ibex(task: Task, limit: float) -> Answer:
    bounds, constraints = task.region()
    signature = f"goal({','.join(bounds)})"
    lines = [f"function {signature}"]
    lines += [f"{name}={write(t, INTERVAL_FUNCTIONS)};" for name, t in task.named_terms().items()]
    lines += [f"return -{write(task.goal, INTERVAL_FUNCTIONS)};", "end", "variables"]
    lines += [f"{name} in [{lo},{hi}];" for name, (lo, hi) in bounds.items()]
    lines.append(f"minimize {signature};")
    if constraints:
        lines += ["constraints", *(f"{write(c, {})}>=0;" for c in constraints), "end"]
    command = ["ibexopt", "--kkt", "-a0", f"-r{task.tolerance}", f"-t{limit}", "task.bch"]
    run = run_on_file(command, "task.bch", lines, limit)
    ends = re.search(r"f\* in\s+\[(.+?),(.+?)\]", run.output)
    if not ends:
        return Answer(run)
    return Answer(run, "successful" in run.output, -Decimal(ends[2]), -Decimal(ends[1]))


def ask_scip(task: Task, limit: float) -> Answer:
    bounds, constraints = task.region()
    named = task.named_terms()
    lifted = [name for name in named if name in task.model.nonlinear]

    def text(term: Term) -> str:
        return write(term, SCIP_FUNCTIONS, leaf)

    def leaf(name: str) -> str:
        if name in bounds or name in lifted:
            return f"<{name}>"
        return text(named[name]) if name in named else name

    ranges = {name: f"{lo},{hi}" for name, (lo, hi) in bounds.items()}
    ranges |= dict.fromkeys(lifted, "-inf,+inf") | {"value": "0,+inf"}
    rows = [f"{text(constraint)} >= 0" for constraint in constraints]
    rows += [f"{text(named[name])}-<{name}> == 0" for name in lifted]
    rows.append(f"{text(task.goal)}-<value> >= 0")
    lines = ["STATISTICS", " Problem name : task", "OBJECTIVE", " Sense : maximize", "VARIABLES"]
    for name, ends in ranges.items():
        lines.append(f" [continuous] <{name}>: obj={name == 'value':d}, original bounds=[{ends}]")
    lines += ["CONSTRAINTS", *(f" [nonlinear] <row{i}>: {row};" for i, row in enumerate(rows)), "END"]
    script = f"set limits time {limit} set limits gap {task.tolerance} read task.cip optimize quit"
    run = run_on_file(["scip", "-c", script], "task.cip", lines, limit)
    found = re.findall(r"^(?:Primal|Dual) Bound\s*: (\S+)", run.output, re.MULTILINE)
    if len(found) < 2:
        return Answer(run)
    finished = re.search(r"SCIP Status.*(optimal solution|gap limit)", run.output) is not None
    return Answer(run, finished, Decimal(found[0]), Decimal(found[1]))


def ask_sollya(task: Task, limit: float) -> Answer:
    goal = task.goal.operands[0] if task.goal.head == "abs" else task.goal
    function = write(goal, {}, lambda name: "x" if name == "w0" else name)
    lines = [
        "prec=64!; display=dyadic!;",
        f"norm=infnorm({function},[-{task.radius};{task.radius}]);",
        'print("ends",inf(norm),sup(norm)); quit;',
    ]
    run = run_on_file(["sollya", "task.sollya"], "task.sollya", lines, limit)
    ends = re.search(r"^ends ([\db-]+) ([\db-]+)$", run.output, re.MULTILINE)
    if not ends:
        return Answer(run)
    parts = (end.partition("b") for end in ends.groups())
    lo, hi = (int(mantissa) * Decimal(2) ** int(exponent or 0) for mantissa, _, exponent in parts)
    return Answer(run, hi - lo <= Decimal(TOLERANCE) * hi, lo, hi)


@dataclass
class Peer:
    program: str
    rigorous: bool
    pose: Callable[[Task, float], Answer]
    size_limit: float = float("inf")

    def ask(self, task: Task, limit: float) -> Answer:
        answer = self.pose(task, limit)
        if not task.is_squared:
            return answer
        return replace(answer, lo=max(answer.lo, Decimal(0)).sqrt(), hi=abs(answer.hi).sqrt())


PEERS = [
    Peer("ibexopt", True, ask_ibex),
    Peer("sollya", True, ask_sollya, size_limit=1),
    Peer("scip", False, ask_scip),
]
