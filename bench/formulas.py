"""The benchmark's problems, derived by hand into the forms that suit the peers best.

`verify` gets only the loss. A peer gets the supremum itself, with common terms named, the
spectral norm as a quadratic form in a unit vector, and every symmetry as a constraint.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Term:
    """A name, a number, or an operation on terms."""

    head: str
    operands: tuple["Term", ...] = ()

    def __add__(self, other: "Term | float") -> "Term":
        return Term("+", (self, term(other)))

    def __radd__(self, other: float) -> "Term":
        return term(other) + self if other else self

    def __sub__(self, other: "Term | float") -> "Term":
        return Term("-", (self, term(other)))

    def __rsub__(self, other: float) -> "Term":
        return term(other) - self

    def __mul__(self, other: "Term | float") -> "Term":
        return Term("*", (self, term(other)))

    def __rmul__(self, other: float) -> "Term":
        return self if other == 1 else term(other) * self

    def __pow__(self, exponent: int) -> "Term":
        return Term("^", (self, Term(str(exponent))))


def term(value: Term | float) -> Term:
    return value if isinstance(value, Term) else Term(f"({value})")


def call(function: str, argument: Term) -> Term:
    """One of abs, exp, sqrt, tanh, fall (1 / (1 + e^u)) and bell (minus the slope of fall)."""
    return Term(function, (argument,))


def total(terms: Sequence[Term]) -> Term:
    return sum(terms[1:], terms[0])


def product(terms: Sequence[Term]) -> Term:
    return math.prod(terms[1:], start=terms[0])


def square_norm(terms: Sequence[Term]) -> Term:
    return total([item**2 for item in terms])


def combination(weights: Sequence[float], terms: Sequence[Term]) -> Term:
    return total([weight * item for weight, item in zip(weights, terms) if weight])


@dataclass
class Model:
    """`goals` has L, G and grad; with several weights, the last is the squared norm."""

    name: str
    case: str
    size: int
    settings: tuple[str, ...] = ()
    goals: dict[str, Term] = field(default_factory=dict)
    named: dict[str, Term] = field(default_factory=dict)
    nonlinear: set[str] = field(default_factory=set)  # names that SCIP should have as variables
    nonnegative: list[int] = field(default_factory=list)  # weights, by symmetry
    ordered: list[Term] = field(default_factory=list)  # each is >= 0, by symmetry

    def vector(self, stem: str) -> list[Term]:
        return [Term(f"{stem}{i}") for i in range(self.size)]

    def let(self, value: Term, variable: bool = False) -> Term:
        name = f"t{len(self.named)}"
        self.named[name] = value
        if variable:
            self.nonlinear.add(name)
        return Term(name)


def linear() -> Model:
    model = Model("linear", "linear", 1)
    (w,) = model.vector("w")
    model.goals = {"L": term(1), "G": 2 * (w - 1) ** 2 + 1, "grad": call("abs", w - 1)}
    return model


def poisson() -> Model:
    def moment(t: Term) -> Term:  # E z^2 e^(t z)
        return (call("exp", t) + 1) * call("exp", call("exp", t) + t - 1)

    model = Model("poisson", "poisson", 1)
    (w,) = model.vector("w")
    model.goals = {
        "L": moment(w),
        "G": moment(2 * w) - 2 * moment(w) + 4,
        "grad": call("abs", call("exp", call("exp", w) + w - 1) - 1),
    }
    return model


def set_moments(model: Model, u: Term, fall: Term, slopes: Term, degree: int, share: float) -> None:
    """For F = share softplus(-u) + |w|^2 / 2, with u homogeneous and |grad u|^2 = slopes."""
    for goal, weight in ("G", share), ("grad", share**2):
        inner = weight * fall * slopes - 2 * share * degree * u
        model.goals[goal] = square_norm(model.vector("w")) + fall * inner


def recurrent() -> Model:
    model = Model("recurrent", "recurrent", 2, nonnegative=[0])
    a, b = model.vector("w")
    u = model.let(a**3 * b, variable=True)
    fall, bell = (model.let(call(name, u), variable=True) for name in ("fall", "bell"))
    first = model.let(4.5 * bell * a**4 * b**2 - 3 * fall * a * b)
    second = model.let(0.5 * bell * a**6)
    mixed = model.let(1.5 * a**2 * (bell * u - fall))
    spread = call("sqrt", 0.25 * (first - second) ** 2 + mixed**2)
    model.goals["L"] = call("abs", 1 + 0.5 * (first + second)) + spread
    set_moments(model, u, fall, a**4 * (9 * b**2 + a**2), 4, 0.5)
    return model


def deep(name: str, size: int, noise: int) -> Model:
    model = Model(name, "deep", size, (f"size={size}", f"noise={noise}"))
    w, v, share = model.vector("w"), model.vector("v"), 0.5 if noise else 1

    def others(*left_out: int) -> Term:
        return product([weight for i, weight in enumerate(w) if i not in left_out])

    u = model.let(others(), variable=True)
    fall = model.let(call("fall", u), variable=True)
    slopes = [model.let(others(i)) for i in range(size)]
    along = total([slope * x for slope, x in zip(slopes, v)])
    bend = total([v[i] * total([v[j] * others(i, j) for j in range(i)]) for i in range(1, size)])
    model.goals["L"] = call("abs", 1 + (share * call("bell", u) * along**2 - 2 * share * fall * bend))
    set_moments(model, u, fall, square_norm(slopes), size, share)
    model.nonnegative = list(range(size - 1))
    model.ordered = [a - b for a, b in zip(w, w[1:])] + [w[-2] + w[-1]]
    return model


def phase() -> Model:
    rows = [(1, 0, 1), (0, 1, -1), (1, 1, 0), (2, -1, 0), (1, -2, 1), (1, 1, 2)]
    targets = [4, 4, 0, 9, 16, 4]
    model = Model("phase3", "phase", 3, nonnegative=[0])
    forms = [model.let(combination(row, model.vector("w")), variable=True) for row in rows]
    slopes = [model.let(z * (z**2 - y)) for z, y in zip(forms, targets)]
    bends = [
        (3 * z**2 - y) * combination(row, model.vector("v")) ** 2
        for z, y, row in zip(forms, targets, rows)
    ]
    lengths = [sum(x * x for x in row) for row in rows]
    model.goals = {
        "L": Term("/", (call("abs", total(bends)), term(6))),
        "G": Term("/", (combination(lengths, [slope**2 for slope in slopes]), term(6))),
        "grad": Term("/", (square_norm([combination(c, slopes) for c in zip(*rows)]), term(36))),
    }
    return model


def tanh_network() -> Model:
    model = Model("tanh4", "tanh", 4, nonnegative=[0, 1])
    w, v = model.vector("w"), model.vector("v")
    forms, moments, gradients = [], [], []
    for x, y in (-2, -1), (-1, 0.5), (0.5, 1), (1.5, -0.5):
        units = [model.let(call("tanh", model.let(x * w[j])), variable=True) for j in range(2)]
        gains = [model.let(x * (1 - unit**2)) for unit in units]
        residual = model.let(w[2] * units[0] + w[3] * units[1] - y)
        jacobian = [w[2] * gains[0], w[3] * gains[1], *units]
        bend = total(
            [gains[j] * v[j] * (v[2 + j] - x * w[2 + j] * units[j] * v[j]) for j in range(2)]
        )
        forms.append(total([a * b for a, b in zip(jacobian, v)]) ** 2 + 2 * residual * bend)
        moments.append(residual**2 * square_norm(jacobian))
        gradients.append([residual * entry for entry in jacobian])
    model.goals = {
        "L": 0.25 * call("abs", total(forms)),
        "G": 0.25 * total(moments),
        "grad": 0.0625 * square_norm([total(column) for column in zip(*gradients)]),
    }
    model.ordered = [w[0] - w[1]]
    return model


MODELS = [
    linear(),
    poisson(),
    recurrent(),
    deep("ffn4", 4, noise=1),
    deep("ffn4_noiseless", 4, noise=0),
    deep("ffn6", 6, noise=1),
    phase(),
    tanh_network(),
]
