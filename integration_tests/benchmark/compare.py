"""Runs variants in turn until their ratios are known well enough, and prints them."""

import math
import statistics
import sys
from collections.abc import Callable, Mapping, Sequence

from benchmark.measure import Sample

Samples = dict[str, list[Sample]]
Ratios = Sequence[tuple[str, str]]

FEWEST_ROUNDS = 3
GOOD_TO = 0.05
# Student's t for a 95% interval, by the number of rounds. Beyond these, the last is on the safe side.
STUDENTS_T = {2: 12.71, 3: 4.30, 4: 3.18, 5: 2.78, 6: 2.57, 7: 2.45, 8: 2.36, 9: 2.31, 10: 2.26}


def estimate(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and how far its 95% confidence interval reaches to either side."""
    if len(values) < 2:
        return values[0], math.inf
    t = STUDENTS_T[min(len(values), max(STUDENTS_T))]
    return statistics.mean(values), t * statistics.stdev(values) / math.sqrt(len(values))


def ratio(samples: Samples, above: str, below: str, of: str) -> tuple[float, float]:
    pairs = zip(samples[above], samples[below], strict=True)
    return estimate([getattr(one, of) / getattr(other, of) for one, other in pairs])


def compare(
    title: str, runs: Mapping[str, Callable[[], Sample]], ratios: Ratios, most_rounds: int, of: str = "seconds"
) -> Samples:
    """Each round runs every variant once, and starts with another, so that a slow minute falls on all alike.

    The ratios are `of` this field of the samples.
    """
    names = list(runs)
    samples: Samples = {name: [] for name in names}
    for done in range(most_rounds):
        if done >= FEWEST_ROUNDS and all(ratio(samples, *pair, of)[1] <= GOOD_TO for pair in ratios):
            break
        first = done % len(names)
        for name in names[first:] + names[:first]:
            samples[name].append(runs[name]())
    _print(title, samples, ratios, of)
    return samples


def _print(title: str, samples: Samples, ratios: Ratios, of: str) -> None:
    print(f"\n{title}\n")
    print("| Run | Rounds | Wall s | Range s | CPU s | In models s | Peak MB | Round trips |\n" + "|---" * 8 + "|")
    for name, runs in samples.items():
        seconds = sorted(run.seconds for run in runs)
        cells = [
            name,
            str(len(runs)),
            f"{statistics.median(seconds):.1f}",
            f"{seconds[0]:.1f} to {seconds[-1]:.1f}",
            f"{statistics.median(run.cpu_seconds for run in runs):.1f}",
            f"{statistics.median(run.model_seconds for run in runs):.2f}",
            f"{max(run.megabytes for run in runs):.0f}",
            str(runs[-1].round_trips),
        ]
        print(f"| {' | '.join(cells)} |")
    for above, below in ratios:
        mean, reach = ratio(samples, above, below, of)
        print(f"{above} / {below}, {of}: {mean:.2f} ± {reach:.2f}")
    sys.stdout.flush()
