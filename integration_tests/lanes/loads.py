"""Seeded histories of a daily load, each with what its next load may be."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

DRAWS = 5
OUTSIDE_THE_NOISE = 5  # standard deviations
INCIDENTS = 0.02


@dataclass
class Process:
    """The true mean on each day, and the noise as a share of it. Without that share, counts are Poisson."""

    mean: Callable[[int], float]
    noise: float | None

    def draw(self, chance: random.Random, day: int, factor: float = 1) -> int:
        mean = self.mean(day) * factor
        if self.noise:
            return round(mean * chance.lognormvariate(0, self.noise))
        count, time = 0, chance.expovariate(mean)
        while time < 1:
            count, time = count + 1, time + chance.expovariate(mean)
        return count

    def deviations(self, day: int, rows: int) -> float:
        mean = self.mean(day)
        return abs(math.log(rows / mean) / self.noise if self.noise else 2 * (math.sqrt(rows) - math.sqrt(mean)))


def flat(chance: random.Random, level: float) -> Process:
    return Process(lambda day: level, chance.uniform(0.01, 0.05))


def growing(chance: random.Random, level: float) -> Process:
    rate, compound = chance.uniform(0.005, 0.04), chance.random() < 0.5
    return Process(lambda day: level * ((1 + rate) ** day if compound else 1 + rate * day), chance.uniform(0.01, 0.05))


def weekly(chance: random.Random, level: float) -> Process:
    weekend, first = chance.uniform(0.2, 0.6), chance.randrange(7)
    week = [chance.uniform(0.9, 1.1) * (weekend if day >= 5 else 1) for day in range(7)]
    return Process(lambda day: level * week[(first + day) % 7], chance.uniform(0.01, 0.05))


def noisy(chance: random.Random, level: float) -> Process:
    return Process(lambda day: level, chance.uniform(0.1, 0.2))


def small_counts(chance: random.Random, level: float) -> Process:
    mean = chance.uniform(2, 50)
    return Process(lambda day: mean, None)


SHAPES = {shape.__name__: shape for shape in (flat, growing, weekly, noisy, small_counts)}


@dataclass
class History:
    """`past` holds (hours ago, rows). `loads` holds (kind, rows), where a kind is `good`, `bad` or `within_noise`."""

    shape: str
    past: list[tuple[float, int]]
    loads: list[tuple[str, int]]


def simulate(shape: str, seed: int) -> History:
    chance = random.Random(f"{shape} {seed}")
    process = SHAPES[shape](chance, 10 ** chance.uniform(3, 7))
    days = chance.randint(7, 70)
    past = []
    for day in range(days):
        factor = chance.choice([0.5, 3]) if chance.random() < INCIDENTS else 1
        past.append((24 * (days - day) + chance.uniform(-0.5, 0.5), process.draw(chance, day, factor)))
    loads = [("good", process.draw(chance, days)) for _ in range(2 * DRAWS)]
    for factor in [0.5, 3] * DRAWS:
        rows = process.draw(chance, days, factor)
        loads.append(("bad" if process.deviations(days, rows) > OUTSIDE_THE_NOISE else "within_noise", rows))
    return History(shape, past, loads)
