"""What must hold of a report, by the independent evaluator.

A check is a function of `precise` that returns (lhs, rhs, error) for a promise lhs <= rhs. It runs in
doubles first, and a breach counts only if high precision confirms it.
"""

import itertools
from fractions import Fraction

import mpmath
import terms
from models import PRECISE, Unreliable, length

TINY = mpmath.mpf(10) ** -55  # a step for second derivatives, where the law is finite


def real(text):
    exponent = text.partition("e")[2]
    if len(exponent) > 12:
        raise Unreliable
    return terms.real(PRECISE, text) if "/" in text else mpmath.mpf(text)


def is_broken(promise, slack=1e-9):
    for precise in (False, True):
        try:
            lhs, rhs, error = promise(precise)
        except (Unreliable, OverflowError, ZeroDivisionError):
            if precise:
                return False
            continue
        except terms.Undefined:  # in doubles, perhaps only by underflow
            if precise:
                raise
            continue
        if not lhs - rhs > slack * abs(lhs) + error + 1e-60:
            return False
    return True


def distance(a, b):
    return length([x - y for x, y in zip(a, b)])


def quotient(model, a, b, alpha, precise):
    """The Hölder quotient of the gradient, and its error."""
    here, there = model.at(a, precise), model.at(b, precise)
    scale = distance(a, b) ** alpha
    if not scale:
        raise Unreliable
    return distance(here.gradient, there.gradient) / scale, (here.error + there.error) / scale


def curvature(model, point):
    """The spectral norm of the Hessian, by differences at high precision."""
    columns = []
    for j in range(len(point)):
        ends = [model.at([x + side * TINY * (i == j) for i, x in enumerate(point)], True).gradient
                for side in (1, -1)]
        columns.append([(a - b) / (2 * TINY) for a, b in zip(*ends)])
    matrix = mpmath.matrix(columns)
    return max(abs(value) for value in mpmath.eigsy((matrix + matrix.T) / 2, eigvals_only=True))


def ball_points(model, rng, count):
    radius = float(Fraction(model.radius)) * (1 - 1e-12)
    for _ in range(count):
        direction = [rng.gauss(0, 1) for _ in model.parameters]
        scale = radius * min(1, 1.3 * rng.random()) / length(direction)
        yield [mpmath.mpf(float(Fraction(c)) + scale * d) for c, d in zip(model.center, direction)]


def far_points(model, rng, count):
    for _ in range(count):
        scale = 10 ** rng.choice([-3, -1, 0, 0, 0.5, 1, 1.5, 2, 4, 8])
        yield [mpmath.mpf(rng.gauss(0, 1) * rng.choice([scale, scale, 1])) for _ in model.parameters]


def pairs(points, rng):
    """Far pairs, and near ones between them."""
    for a, b in itertools.pairwise(points):
        share = rng.choice([1, 1e-1, 1e-3])
        yield a, [x + share * (y - x) for x, y in zip(a, b)]


def value_of(model, key, point, precise):
    at = model.at(point, precise)
    return {"F_min": -at.F, "F_max": at.F}.get(key, getattr(at, key, None)), at.error


def attained(model, key, entry):
    at = [real(x) for x in entry["at"]]
    if key != "L":
        return value_of(model, key, at, True)
    if "to" in entry:
        return quotient(model, at, [real(x) for x in entry["to"]], real(model.alpha), True)
    if not model.is_exact:
        raise Unreliable
    value = curvature(model, at)
    return value, 1e-10 * (value + model.at(at, True).grad) + 1e-12


def entry_faults(model, key, entry, rng):
    if key in ("L", "grad") and not model.has_mean_gradient:
        return
    lo, hi = real(entry["lo"]), real(entry["hi"])
    inner, outer = (-hi, -lo) if key == "F_min" else (lo, hi)
    points = list(ball_points(model, rng, 16 if model.is_exact else 3))
    for a, b in pairs(points, rng):
        def within(precise, a=a, b=b):
            value, error = (quotient(model, a, b, real(model.alpha), precise) if key == "L"
                            else value_of(model, key, a, precise))
            return value, outer, error
        if mpmath.isfinite(outer) and is_broken(within):
            yield f"{key} passes its outer bound at {show(a)}"

    if entry.get("at") and mpmath.isfinite(inner):
        offset = [Fraction(x) - Fraction(c) for x, c in zip(entry["at"], model.center)]
        if sum(x * x for x in offset) > Fraction(model.radius) ** 2:
            yield f"the point of {key} is outside the ball"
        if is_broken(lambda _: (inner, *attained(model, key, entry))):
            yield f"{key} does not reach its inner bound at {entry['at']}"


def show(point):
    return [mpmath.nstr(x, 17) for x in point]


def sides(model, name, c, a, b, precise):
    """(lhs, rhs, error) of a statement with the constants `c`, at a point or a pair."""
    if name in ("lipschitz", "holder"):
        value, error = quotient(model, a, b, real(model.alpha) if name == "holder" else 1, precise)
        return value, c["L"], error
    at = model.at(a, precise)
    error = at.error * (1 + sum(abs(x) for x in c.values())) * (1 + 2 * at.grad)
    if name == "convex":
        ends = model.at(b, precise)
        middle = model.at([(x + y) / 2 for x, y in zip(a, b)], precise)
        return middle.F, (at.F + ends.F) / 2, at.error + ends.error + middle.error
    if name == "l0_l1":
        if not model.is_exact:
            raise Unreliable
        return curvature(model, a), c["L0"] + c["L1"] * at.grad, 1e-10 * at.grad + 1e-12
    if name == "A3":
        return distance(at.mean, at.gradient), 0, error
    if name in ("A1", "above"):
        return c["F_lb"] if name == "A1" else at.floor(), at.F, error
    if name == "A5":
        alpha, local = real(model.alpha), c["L"]
        return (local * at.G + alpha * (at.grad ** (1 + alpha) / local) ** (1 / alpha),
                c["C1"] + c["C2"] * (at.F - c["F_lb"]) + c["C3"] * at.grad**2, error)
    gap = at.F - c.get("F_lb", 0)
    return (at.variance if name == "bounded_variance" else at.second,
            c["C0"] + c.get("C1", 0) * gap + c.get("C2", 0) * at.grad**2, error)


def is_checkable(model, name, constants):
    if name in ("A2", "A4") or (name == "A5" and not constants.get("L")):
        return False
    return model.has_mean_gradient or name in ("A1", "above", "convex", "bounded_moment",
                                               "bounded_variance")


def proof_faults(model, name, verdict, rng):
    constants = {key: real(text) for key, text in verdict.get("constants", {}).items()}
    if not is_checkable(model, name, constants):
        return
    count = 3 if not model.is_exact or name == "l0_l1" else 20
    for a, b in pairs(list(far_points(model, rng, count)), rng):
        if is_broken(lambda precise, a=a, b=b: sides(model, name, constants, a, b, precise)):
            yield f"{name} fails at {show(a)} (and {show(b)})"
    if name in ("A1", "above") and model.is_exact:
        for a in itertools.product(map(mpmath.mpf, (0, 1, -1)), repeat=len(model.parameters)):
            if is_broken(lambda precise, a=a: sides(model, name, constants, a, a, precise)):
                yield f"{name} fails at {show(a)}, where a pole may be guarded"


def witness_faults(model, name, constants, witness):
    """The point of `verify witness` must break the constants."""
    a = [real(x) for x in witness["at"]]
    b = [real(x) for x in witness.get("to", witness["at"])]
    if not is_checkable(model, name, constants) or witness["lhs"]["lo"] == "inf":
        return

    def reversed_sides(_):
        lhs, rhs, error = sides(model, name, constants, a, b, True)
        return rhs, lhs, error
    if is_broken(reversed_sides):
        yield f"the witness {witness['at']} does not break {name}"


def disagreements(first, second):
    """Between two reports about the same mathematics."""
    said = second.get("verdicts", {}) | second.get("claims", {})
    for name, verdict in (first.get("verdicts", {}) | first.get("claims", {})).items():
        if {verdict["verdict"], said[name]["verdict"]} == {"proved", "refuted"}:
            yield f"{name} is both proved and refuted"
        if "best" in verdict and "best" in said[name] and are_disjoint(verdict["best"], said[name]["best"]):
            yield f"the best constants of {name} differ"
    for row, other in zip(first["table"], second["table"]):
        for key in row.keys() & other.keys() - {"radius"}:
            if are_disjoint(row[key], other[key]):
                yield f"the enclosures of {key} are disjoint"


def are_disjoint(a, b):
    return real(a["lo"]) > real(b["hi"]) or real(b["lo"]) > real(a["hi"])
