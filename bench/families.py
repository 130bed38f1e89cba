"""Families of models that grow with the number of parameters, as text of cases."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

MODELS = Path(__file__).parent / "models"


def deep(size: int) -> str:
    return (MODELS / "deep.case").read_text().replace("size = 4", f"size = {size}")


def tanh_network(size: int) -> str:
    """Each unit has a fixed bias of its own, so that no two can trade places or change sign."""
    biases = [(-1) ** unit * (unit + 1) / 4 for unit in range(size // 2)]
    return (
        f"param w[{size // 2}], v[{size // 2}]\n"
        "random (x, y) ~ finite {(-2, -1), (-1, 0.5), (0.5, 1), (1.5, -0.5)}\n"
        f"loss (dot(v, tanh(x*w + {biases})) - y)^2/2\n"
    )


def phase_retrieval(size: int) -> str:
    """Twice as many measurements as unknowns. Its only symmetry is the sign of the whole vector."""
    generator = random.Random(size)

    def vector() -> list[int]:
        return [int(5 * generator.random()) - 2 for _ in range(size)]

    signal, rows = vector(), [vector() for _ in range(2 * size)]
    outcomes = [f"({sum(a * x for a, x in zip(row, signal)) ** 2 / 4}, {row})" for row in rows]
    return (
        f"param w[{size}]\n"
        f"random (y, a) ~ finite {{{', '.join(outcomes)}}}\n"
        "loss (dot(a, w)^2 - y)^2/4\n"
    )


@dataclass
class Family:
    name: str
    case: Callable[[int], str]
    step: int  # between sizes
    first: dict[str, int]  # for each entry, the size to try first


FAMILIES = [
    Family("deep scalar network", deep, 1, {"L": 13, "G": 18}),
    Family("tanh network, no symmetry", tanh_network, 2, {"L": 6, "G": 8}),
    Family("phase retrieval", phase_retrieval, 1, {"L": 8, "G": 9}),
]
