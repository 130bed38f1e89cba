"""Laws as weighted points: exactly if they are finite, and else by a rule with a `level`."""

import math
from fractions import Fraction

FINITE = {
    "rademacher": {-1: "1/2", 1: "1/2"},
    "bernoulli(1/4)": {0: "3/4", 1: "1/4"},
    "binomial(2, 1/3)": {0: "4/9", 1: "4/9", 2: "1/9"},
    "finite {-1: 2/3, 2: 1/3}": {-1: "2/3", 2: "1/3"},
    "finite {1/2, 1, -3}": {"1/2": "1/3", 1: "1/3", -3: "1/3"},
}

COUNTING = {
    "poisson(3/2)": lambda k: math.exp(k * math.log(1.5) - 1.5 - math.lgamma(k + 1)),
    "geometric(2/3)": lambda k: 2 / 3 ** (k + 1),
}


def spread(s):
    """A map of the line onto itself that reaches far, and its slope."""
    return math.sinh(2 * s), 2 * math.cosh(2 * s)


def half_line(s):
    return math.exp(2 * s + s**3 / 8), (2 + 3 * s * s / 8) * math.exp(2 * s + s**3 / 8)


def unit_interval(s):
    return (1 + math.tanh(2 * s)) / 2, 1 / math.cosh(2 * s) ** 2


# name: (substitution, value, density in the substituted variable)
CONTINUOUS = {
    "uniform(-1, 2)": (unit_interval, lambda u: 3 * u - 1, lambda u: 1),
    "normal(0, 1)": (spread, lambda u: u, lambda u: math.exp(-u * u / 2) / math.sqrt(2 * math.pi)),
    "normal(1, 1/2)": (spread, lambda u: 1 + u / 2,
                       lambda u: math.exp(-u * u / 2) / math.sqrt(2 * math.pi)),
    "laplace(0, 1/4)": (spread, lambda u: u / 4, lambda u: math.exp(-abs(u)) / 2),
    "exponential(3)": (half_line, lambda u: u / 3, lambda u: math.exp(-u)),
    "gamma(2, 4)": (half_line, lambda u: u / 4, lambda u: u * math.exp(-u)),
    "gamma(5/2, 1)": (half_line, lambda u: u, lambda u: u**1.5 * math.exp(-u) / math.gamma(2.5)),
    "uniform(0, 1)": (unit_interval, lambda u: u, lambda u: 1),
    "student(3)": (spread, lambda u: u, lambda u: 2 / (math.pi * 3**0.5 * (1 + u * u / 3) ** 2)),
    "pareto(1, 5)": (half_line, lambda u: 1 + u, lambda u: 5 / (1 + u) ** 6),
}


# The law of Z as typed: that of W, and for each w a table or (a law above, a shift, a scale).
CONDITIONAL = {
    "bernoulli(W)": ("finite {0, 1/4, 1}", lambda w: {0: 1 - w, 1: w}),
    "finite {W: 1/4, 2: 3/4}": ("rademacher", lambda w: {w: "1/4", 2: "3/4"}),
    "binomial(W, 1/2)": ("binomial(2, 1/3)",
                         lambda w: {k: Fraction(math.comb(int(w), k), 2**w) for k in range(int(w) + 1)}),
    "normal(2*W, 1)": ("rademacher", lambda w: ("normal(0, 1)", 2 * w, 1)),
    "uniform(-1 - W, 2 + 2*W)": ("bernoulli(1/4)", lambda w: ("uniform(-1, 2)", 0, 1 + w)),
    "exponential(3/(1 + W))": ("bernoulli(1/4)", lambda w: ("exponential(3)", 0, 1 + w)),
}

# What is proved for given moments holds for each of these laws, which have them.
MOMENTS = {
    "moments {2: 1}": ["rademacher", "finite {0: 3/4, 2: 1/4}", "finite {0: 99/100, -10: 1/100}"],
    "moments {1: 0, 2: 2, 4: 6}": ["finite {-1: 2/3, 2: 1/3}", "finite {1: 2/3, -2: 1/3}"],
}
MEMBERS = {
    "finite {0, 1/4, 1}": {0: "1/3", "1/4": "1/3", 1: "1/3"},
    "finite {0: 3/4, 2: 1/4}": {0: "3/4", 2: "1/4"},
    "finite {0: 99/100, -10: 1/100}": {0: "99/100", -10: "1/100"},
    "finite {1: 2/3, -2: 1/3}": {1: "2/3", -2: "1/3"},
}


def is_finite(law):
    if law in CONDITIONAL:
        return isinstance(CONDITIONAL[law][1](1), dict)
    return law in FINITE | MEMBERS


def outcomes(table):
    return [(Fraction(value), Fraction(weight)) for value, weight in table.items() if weight]


def draws(law, level):
    """(W, Z, weight) triples; W is 0 unless the law is conditional."""
    if law not in CONDITIONAL:
        return [(0, z, weight) for z, weight in points(law, level)]
    parent, given = CONDITIONAL[law]
    triples = []
    for w, chance in points(parent, level):
        if is_finite(law):
            pairs = outcomes(given(w))
        else:
            base, shift, scale = given(w)
            pairs = [(shift + scale * u, weight) for u, weight in points(base, level)]
        triples += [(w, z, chance * weight) for z, weight in pairs]
    return triples


def points(law, level):
    """(value, weight) pairs. A higher level is finer and reaches further."""
    if is_finite(law):
        return outcomes((FINITE | MEMBERS)[law])
    if law in COUNTING:
        return [(k, COUNTING[law](k)) for k in range(30 * level)]
    substitution, value, density = CONTINUOUS[law]
    step, reach = 0.1 / level**2, 3.5 + level / 2
    count = round(reach / step)
    nodes = (substitution((i + 0.5) * step) for i in range(-count, count))
    weighted = ((value(u), density(u) * slope * step) for u, slope in nodes)
    return [(x, weight) for x, weight in weighted if weight > 0]
