"""Expressions as tuples: how they are drawn, printed, and evaluated with their gradients.

Nothing here simplifies, and nothing is shared with the product.
"""

from fractions import Fraction

SMOOTH = ["exp", "sin", "cos", "tanh", "atan", "sigmoid", "softplus", "erf", "cosh", "sinh"]
ORDINARY = ["1", "2", "3", "1/2", "1/3", "3/2", "1/10", "5", "-1", "-2", "-1/2", "-3/4"]
EXTREME = ["1e-12", "1e9", "1e-40", "1e30", "-1e-7", "1e-400"]


class Undefined(Exception):
    """The expression has no value at this point."""


def number(rng, extreme=0.04):
    return ("number", rng.choice(EXTREME if rng.random() < extreme else ORDINARY))


def guarded_pole(rng, u, other):
    """A function with a pole where u is 0, which takes another value there."""
    inverse, logarithm = ("div", ("number", "1"), u), ("log", ("abs", u))
    pole = rng.choice([inverse, ("atan", inverse), ("relu", inverse), ("div", ("sin", u), u), logarithm,
                       ("abs", logarithm), ("exp", ("div", ("number", "-1"), ("power", u, "2")))])
    factor = ("power", u, rng.choice("123")) if rng.random() < 0.7 else ("number", "1")
    return ("guard", u, rng.choice([("number", "0"), ("number", "1"), other]), ("mul", factor, pole))


def draw(rng, names, depth, kinks):
    """A random expression in the variables `names`."""
    if depth <= 0 or rng.random() < 0.12:
        return ("name", rng.choice(names)) if rng.random() < 0.85 else number(rng)

    def below():
        return draw(rng, names, depth - 1, kinks)

    choice = rng.random()
    if kinks and choice < 0.22:
        kind = rng.choice(["abs", "relu", "max", "min", "huber", "rough", "norm", "if", "guard"])
        if kind == "rough":
            return ("power", ("abs", below()), rng.choice(["3/2", "5/2", "3", "4/3"]))
        if kind == "if":
            return ("if", below(), below(), below())
        if kind == "guard":
            return guarded_pole(rng, draw(rng, names, min(depth - 1, 1), False), below())
        return (kind, below(), below()) if kind in ("max", "min", "norm") else (kind, below())
    if choice < 0.45:
        return (rng.choice(["add", "sub"]), below(), below())
    if choice < 0.62:
        return ("mul", number(rng) if rng.random() < 0.3 else below(), below())
    if choice < 0.74:
        return ("power", below(), rng.choice(["2", "2", "2", "3", "4"]))
    if choice < 0.92:
        return (rng.choice(SMOOTH), below())
    inner = below()
    if rng.random() < 0.85:
        inner = ("add", ("number", rng.choice(["1", "2", "1/10"])), ("power", inner, "2"))
    return rng.choice([("log", inner), ("power", inner, "1/2"), ("div", below(), inner)])


def has(term, kinds):
    return term[0] in kinds or any(has(part, kinds) for part in term[1:] if isinstance(part, tuple))


PLAIN = {
    "add": "({0} + {1})", "sub": "({0} - {1})", "mul": "({0}*{1})", "div": "({0}/{1})",
    "power": "({0}^({1}))", "number": "({0})", "name": "{0}", "norm": "norm([{0}, {1}])",
    "max": "max({0}, {1})", "min": "min({0}, {1})", "if": "if({0} <= 1/2, {1}, {2})",
    "huber": "if(abs({0}) <= 1, {0}^2/2, abs({0}) - 1/2)", "guard": "if({0} == 0, {1}, {2})",
}

# The same functions, with the same derivatives at kinks, as someone else would type them.
REWRITTEN = PLAIN | {
    "add": "({1} + {0})", "sub": "(-({1} - {0}))", "mul": "((({0} + 1)*{1}) - {1})",
    "div": "({0}*{1}^(-1))", "sigmoid": "((1 + tanh({0}/2))/2)",
    "softplus": "({0} + log(1 + exp(-{0})))", "tanh": "(1 - 2/(exp(2*{0}) + 1))",
    "cosh": "((exp({0}) + exp(-{0}))/2)", "sinh": "((exp({0}) - exp(-{0}))/2)",
    "cos": "(1 - 2*sin({0}/2)^2)", "exp": "(exp({0}/2)^2)", "abs": "max({0}, -{0})",
    "relu": "if({0} > 0, {0}, 0)", "max": "(({0} + {1} + abs({0} - {1}))/2)",
    "min": "(-max(-{0}, -{1}))", "if": "if({0} > 1/2, {2}, {1})",
    "huber": "({0}^2/2 - relu(abs({0}) - 1)^2/2)",
}


def text(term, forms=PLAIN):
    parts = [text(part, forms) if isinstance(part, tuple) else part for part in term[1:]]
    return forms.get(term[0], term[0] + "({0})").format(*parts)


def real(lib, value):
    value = Fraction(value)
    return lib.real(value.numerator) / lib.real(value.denominator)


def sigmoid(lib, u):
    return 1 / (1 + lib.exp(-u)) if u > 0 else lib.exp(u) / (1 + lib.exp(u))


def sign(u):
    return (u > 0) - (u < 0)


# name: (lib, u) -> (value, slope)
UNARY = {
    "exp": lambda m, u: (m.exp(u),) * 2,
    "log": lambda m, u: (m.log(u), 1 / u),
    "sin": lambda m, u: (m.sin(u), m.cos(u)),
    "cos": lambda m, u: (m.cos(u), -m.sin(u)),
    "tanh": lambda m, u: (m.tanh(u), 4 * sigmoid(m, 2 * u) * sigmoid(m, -2 * u)),
    "atan": lambda m, u: (m.atan(u), 1 / (1 + u * u)),
    "erf": lambda m, u: (m.erf(u), 2 * m.exp(-u * u) / m.sqrt(m.pi)),
    "cosh": lambda m, u: (m.cosh(u), m.sinh(u)),
    "sinh": lambda m, u: (m.sinh(u), m.cosh(u)),
    "sigmoid": lambda m, u: (sigmoid(m, u), sigmoid(m, u) * sigmoid(m, -u)),
    "softplus": lambda m, u: (max(u, 0) + m.log1p(m.exp(-abs(u))), sigmoid(m, u)),
    "abs": lambda m, u: (abs(u), sign(u)),
    "relu": lambda m, u: (max(u, 0 * u), int(u > 0)),
    "huber": lambda m, u: (u * u / 2, u) if abs(u) <= 1 else (abs(u) - m.real(0.5), sign(u)),
}


def binary(lib, kind, a, b):
    """The value, and its two partial derivatives."""
    if kind in ("add", "sub"):
        return (a + b, 1, 1) if kind == "add" else (a - b, 1, -1)
    if kind == "mul":
        return a * b, b, a
    if kind == "div":
        if b == 0:
            raise Undefined
        return a / b, 1 / b, -a / b / b
    if kind == "norm":
        length = lib.hypot(a, b)
        return (length, a / length, b / length) if length else (length, 0, 0)
    share = (1 + sign(a - b) * (1 if kind == "max" else -1)) / 2
    return (a if share else b), share, 1 - share


def power(lib, u, exponent):
    q = Fraction(exponent)
    if q.denominator == 1:
        return u ** int(q), int(q) * u ** (int(q) - 1)
    if u < 0:
        raise Undefined
    return u ** real(lib, q), real(lib, q) * u ** real(lib, q - 1)


def evaluate(lib, term, values, zero):
    """(value, gradient), where `values` holds the same for each name."""
    kind = term[0]
    if kind == "name":
        return values[term[1]]
    if kind == "number":
        return real(lib, term[1]), zero
    u, du = evaluate(lib, term[1], values, zero)
    if kind == "if":
        if u == 0.5 and has(term[1], SMOOTH):
            raise OverflowError("the tie may be one of rounding only")
        return evaluate(lib, term[2] if u <= 0.5 else term[3], values, zero)
    if kind == "guard":
        return evaluate(lib, term[2] if u == 0 else term[3], values, zero)
    if kind == "log" and u <= 0:
        raise Undefined
    if kind == "power" or kind in UNARY:
        value, slope = power(lib, u, term[2]) if kind == "power" else UNARY[kind](lib, u)
        return value, [slope * d for d in du]
    v, dv = evaluate(lib, term[2], values, zero)
    value, by_u, by_v = binary(lib, kind, u, v)
    return value, [by_u * a + by_v * b for a, b in zip(du, dv)]
