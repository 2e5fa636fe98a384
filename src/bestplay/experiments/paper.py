"""The experiments of Dziwoki and Horcik, "Perturbing Best Responses in Zero-Sum Games" (arXiv 2511.12523).

Where the paper scales a game's payoffs, eps and the noise are scaled here instead, which gives the same runs.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from bestplay.api.sources import build_game
from bestplay.core.checkpoint import Checkpoint
from bestplay.core.workers import Workers
from bestplay.experiments.trials import Comparison, Setting, run_trials

EPS = 0.1
_MOST_ROUNDS = 5000  # of a perturbed double oracle, which too much noise would otherwise keep going

#: A method, and its noise as a kind and a scale.
Series = tuple[str, str | None, float | None]


@dataclass(frozen=True)
class Experiment:
    title: str
    game: str
    varied: str
    quick: Sequence[int]
    full: Sequence[int]
    series: Sequence[Series]
    fixed: Mapping[str, object] = field(default_factory=dict)
    #: What a payoff of 1 in the paper is in the catalog's game, at each size.
    unit: Callable[[int], float] = lambda size: 1

    def run(
        self,
        full: bool,
        workers: Workers,
        progress: Callable[[int, int], object] | None,
        checkpoint: Checkpoint | None = None,
    ) -> Comparison:
        settings = []
        for size in self.full if full else self.quick:
            unit, build = self.unit(size), partial(build_game, self.game, {**self.fixed, self.varied: size})
            for method, kind, scale in self.series:
                options: dict[str, Any] = {"method": method, "eps": EPS * unit}
                if kind is not None:
                    options |= {
                        "noise": kind if scale is None else f"{kind}:{scale * unit}",
                        "max_iterations": _MOST_ROUNDS,
                    }
                name = " ".join(str(part) for part in (method, kind, scale) if part is not None)
                settings.append(Setting({self.varied: size}, name, build, options))
        return run_trials(
            [self.varied], settings, range(10 if full else 3), workers, progress, checkpoint, self.title, self.title
        )


def _oracles(*noises: tuple[str, float]) -> list[Series]:
    return [("do", None, None), *(("sdo", kind, scale) for kind, scale in noises), ("sdo", "adaptive", None)]


_PLAY: list[Series] = [(method, None, None) for method in ("fp", "afp", "sfp", "safp")]
_WIDE = _oracles(("uniform", 1))
_SCALES = _oracles(("uniform", 0.01), ("uniform", 0.001))
_ZERO_UP, _MAJORITY = {"lowest": 0}, {"fields": 5, "scoring": "majority", "ordered": True}
_POWERS = ((16, 64, 128), (16, 32, 64, 128, 256, 512, 1000, 2000))
_BITS = ((3, 5, 7), range(3, 11))
_FINGERS = ((4, 8, 12), range(2, 48, 5))
_TROOPS = ((10, 15, 20), range(10, 41, 5))
_GRIDS = ((3, 4, 5), range(3, 15))
_RANDOM = ((50, 100, 200), range(100, 1001, 150))

EXPERIMENTS = {
    "fp-random": Experiment("Fictitious play on random games", "random", "rows", *_RANDOM, _PLAY),
    "fp-u": Experiment(
        "Fictitious play on bigger-number (U)",
        "bigger-number",
        "n",
        (50, 200, 400),
        (100, 250, 500, 1000, 2000, 4000),
        _PLAY,
        unit=lambda n: 4,
    ),
    "fp-morra": Experiment(
        "Fictitious play on Morra",
        "morra",
        "fingers",
        (5, 10, 15),
        range(5, 56, 10),
        _PLAY,
        _ZERO_UP,
        lambda fingers: 4 * (fingers - 1),
    ),
    "do-l": Experiment("Double oracle on weak-bigger-number (L)", "weak-bigger-number", "n", *_POWERS, _WIDE),
    "do-u": Experiment("Double oracle on bigger-number (U)", "bigger-number", "n", *_POWERS, _WIDE),
    "do-l-bits": Experiment("L with cluster noise", "weak-bigger-number", "bits", *_BITS, _WIDE),
    "do-u-bits": Experiment("U with cluster noise", "bigger-number", "bits", *_BITS, _WIDE),
    "do-morra": Experiment(
        "Double oracle on Morra",
        "morra",
        "fingers",
        *_FINGERS,
        _SCALES,
        _ZERO_UP,
        lambda fingers: 2 * (fingers - 1),
    ),
    "do-blotto": Experiment("Double oracle on majority Blotto", "blotto", "troops", *_TROOPS, _SCALES, _MAJORITY),
    "do-paths": Experiment("Double oracle on path planning", "path-planning", "size", *_GRIDS, _SCALES),
    "noise-kinds": Experiment(
        "Gumbel against uniform noise on U",
        "bigger-number",
        "n",
        *_POWERS,
        [("sdo", "uniform", 1), ("sdo", "gumbel", 1), ("sdo", "gumbel", 0.3)],
    ),
    "noise-random": Experiment(
        "Double oracle on random games", "random", "rows", *_RANDOM, _oracles(("uniform", 0.01), ("uniform", 0.1))
    ),
}
