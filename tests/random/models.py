"""Random cases, and their quantities at a point."""

import math
import random
from dataclasses import dataclass
from types import SimpleNamespace

import laws
import mpmath
import terms

FUNCTIONS = "exp log log1p sin cos tanh atan erf cosh sinh sqrt hypot pi".split()
DOUBLES = SimpleNamespace(real=float, **{name: getattr(math, name) for name in FUNCTIONS})
PRECISE = SimpleNamespace(real=mpmath.mpf, **{name: getattr(mpmath, name) for name in FUNCTIONS})
mpmath.mp.dps = 150


class Unreliable(Exception):
    """This evaluator cannot tell: the point is then left out."""


def tame(function):
    def guarded(u):
        if abs(u) > 1e15:
            raise Unreliable
        return function(u)
    return guarded


for tamed in ("exp", "cosh", "sinh", "sin", "cos", "tanh", "erf"):
    setattr(PRECISE, tamed, tame(getattr(mpmath, tamed)))


def length(vector):
    return sum(x * x for x in vector) ** 0.5


@dataclass
class Model:
    parameters: list
    law: str | None
    moments: str | None  # typed in place of the law, which has them
    loss: tuple
    alpha: str
    radius: str
    center: list
    batch: int
    clip: bool
    claim: tuple

    @property
    def is_exact(self):
        return self.law is None or laws.is_finite(self.law)

    @property
    def has_mean_gradient(self):
        """Whether the gradient of F is the mean of those of the loss, at almost every point."""
        return self.is_exact or not terms.has(self.loss, {"if", "guard"})

    def text(self, forms=terms.PLAIN):
        lines = [f"param {', '.join(self.parameters)}"]
        if self.law in laws.CONDITIONAL:
            lines += [f"random W ~ {laws.CONDITIONAL[self.law][0]}"]
        lines += [f"random Z ~ {self.moments or self.law}"] * (self.law is not None)
        lines += [f"loss {terms.text(self.loss, forms)}"]
        lines += ["gradient clip(grad(f), -1, 1)"] * self.clip
        lines += [f"alpha {self.alpha}", f"radius {self.radius}", f"batch {self.batch}",
                  f"center [{', '.join(self.center)}]",
                  f"claim above: F >= {terms.text(self.claim, forms)}"]
        return "\n".join(lines) + "\n"

    def variables(self, lib, point):
        size = len(point)
        return {name: (lib.real(point[i]), [int(i == j) for j in range(size)])
                for i, name in enumerate(self.parameters)}

    def sums(self, lib, point, level):
        values, zero = self.variables(lib, point), [0] * len(point)
        draws = []
        for w, z, weight in laws.draws(self.law, level) if self.law else [(0, 0, 1)]:
            values["W"], values["Z"] = (terms.real(lib, w), zero), (terms.real(lib, z), zero)
            f, slope = terms.evaluate(lib, self.loss, values, zero)
            g = [max(-1, min(1, d)) for d in slope] if self.clip else slope
            draws.append((terms.real(lib, weight), f, slope, g))
        indices = range(len(point))
        mean = [sum(w * g[j] for w, _, _, g in draws) for j in indices]
        gradient = [sum(w * slope[j] for w, _, slope, _ in draws) for j in indices]
        variance = sum(w * (g[j] - mean[j]) ** 2 for w, _, _, g in draws for j in indices) / self.batch
        second = length(mean) ** 2 + variance
        power = 1 + terms.real(lib, self.alpha)
        moment = second if self.alpha == "1" else sum(w * length(g) ** power for w, _, _, g in draws)
        return SimpleNamespace(
            F=sum(w * f for w, f, _, _ in draws), gradient=gradient, grad=length(gradient), mean=mean,
            variance=variance, second=second, G=moment,
            error=1e-100 * (second + sum(abs(f) for _, f, _, _ in draws)),
            floor=lambda: terms.evaluate(lib, self.claim, values, zero)[0])

    def at(self, point, precise):
        """The quantities at a point, with `error`, a generous estimate of their absolute error."""
        try:
            if self.is_exact:
                return self.sums(PRECISE if precise else DOUBLES, point, 1)
            fine = self.sums(DOUBLES, point, 6 if precise else 1)
            if precise:
                coarse = self.sums(DOUBLES, point, 3)
                names = ("F", "grad", "second", "G", "variance")
                fine.error = sum(30 * abs(getattr(fine, n) - getattr(coarse, n))
                                 + 1e-4 * abs(getattr(fine, n)) for n in names) + 1e-9
                if terms.has(self.loss, {"abs", "relu", "max", "min", "if", "guard", "norm"}):
                    fine.error += 0.01 * (fine.grad + fine.second + 1)
            return fine
        except (OverflowError, ZeroDivisionError) as fault:
            raise Unreliable from fault


def regression(rng, parameters, data, kinks):
    """A loss of the kind that people write: a link of a residual, and perhaps a penalty."""
    score = ("mul", ("name", parameters[0]), data)
    for name in parameters[1:]:
        score = (rng.choice(["add", "add", "mul"]), score, ("name", name))
    residual = ("sub", score, rng.choice([data, terms.number(rng)]))
    link = terms.draw(rng, ["r"], rng.choice([1, 1, 2]), kinks)

    def fill(term):
        if term == ("name", "r"):
            return residual
        return tuple(fill(part) if isinstance(part, tuple) else part for part in term)

    loss = fill(link)
    for name in parameters * (rng.random() < 0.5):
        loss = ("add", loss, ("power", ("name", name), "2"))
    return loss


def threshold(rng, parameters, data):
    """A kink whose place depends on the parameters and on a function of the data."""
    feature = rng.choice([data, data, ("exp", ("mul", ("number", "1/2"), data)), ("power", data, "2"),
                          ("tanh", data)])
    slope = rng.choice([("name", parameters[0]), terms.number(rng, 0)])
    residual = ("sub", ("mul", slope, feature), terms.draw(rng, parameters, rng.choice([0, 1]), False))
    weight = terms.draw(rng, [*parameters, "Z"], rng.choice([0, 0, 1]), False)
    return ("mul", weight, (rng.choice(["abs", "relu", "huber"]), residual))


def draw_loss(rng, parameters, names):
    """`names` are those of the random variables."""
    kinks, choice = rng.random() < 0.4, rng.random()
    data = ("name", "Z") if names else terms.number(rng)
    if names and choice < 0.15:
        return threshold(rng, parameters, data)
    if choice < 0.5:
        return regression(rng, parameters, data, kinks)
    return terms.draw(rng, parameters * 2 + names * len(parameters), rng.choice([2, 3, 3, 4]), kinks)


def draw_model(seed):
    rng = random.Random(seed)
    parameters = ["a", "b", "c"][: rng.choice([1, 1, 1, 1, 2, 2, 2, 3])]
    families = [[None], laws.FINITE, laws.COUNTING, laws.CONTINUOUS, laws.CONDITIONAL, laws.MOMENTS]
    law = rng.choice(list(rng.choices(families, [2.5, 3.5, 0.4, 2, 1.2, 0.4])[0]))
    moments = law if law in laws.MOMENTS else None
    law = rng.choice(laws.MOMENTS[law]) if moments else law
    loss = draw_loss(rng, parameters, ["Z"] * (law is not None) + ["W"] * (law in laws.CONDITIONAL))
    alpha = rng.choice(["1"] * 6 + ["1/2", "1/4"])
    return Model(
        parameters, law, moments, loss, alpha,
        radius=rng.choice(["1/2", "1", "1", "2", "3", "1/1000", "20"]),
        center=[rng.choice(["0"] * 6 + ["1", "-1/3"]) for _ in parameters],
        batch=rng.choice([1] * 9 + [4]) if alpha == "1" else 1,
        clip=rng.random() < 0.06,
        claim=terms.draw(rng, parameters, rng.choice([0, 1, 2]), False))
