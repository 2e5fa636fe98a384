"""The options of a zero-sum solve, validated once."""

import random
from dataclasses import dataclass, field
from typing import Any

from bestplay.core import validate
from bestplay.core.errors import InputError, flag
from bestplay.core.names import from_json
from bestplay.core.workers import Workers
from bestplay.zerosum.noise import Noise, parse_noise

FICTITIOUS = ("fp", "afp", "sfp", "safp")
ORACLE_METHODS = (*FICTITIOUS, "do", "sdo")
PERTURBED = ("sfp", "safp", "sdo")
METHODS = ("auto", "lp", "cfr", *ORACLE_METHODS)

#: The methods that an option belongs to.
ONLY_FOR = {"noise": PERTURBED, "clusters": PERTURBED, "restart": ("sfp", "safp"), "start": ORACLE_METHODS}


@dataclass(kw_only=True)
class Options:
    """See `bestplay.solve` for what each one means."""

    method: str = "auto"
    eps: float | None = None
    noise: str | None = None
    seed: int | None = None
    start: Any = None
    restart: bool = False
    clusters: Any = None
    responses: int | None = None
    workers: Workers = field(default_factory=Workers)
    exact: bool = False
    max_entropy: bool = False
    perturbation: Noise | None = field(init=False, default=None)

    def __post_init__(self) -> None:
        self.method = validate.choice(flag("method"), self.method, METHODS)
        for name in ("restart", "exact", "max_entropy"):
            setattr(self, name, validate.switch(flag(name), getattr(self, name)))
        if self.eps is not None:
            self.eps = validate.amount(flag("eps"), self.eps)
        if self.responses is not None:
            self.responses = validate.whole(flag("responses"), self.responses, 1, 1000)
            self.method = "sdo" if self.method == "auto" else self.method
            if self.method != "sdo":
                raise InputError(f"{flag('responses')} is for the method sdo, not {self.method}")
        if self.noise is not None:
            self.perturbation = parse_noise(self.noise)
        if self.start is not None:
            self.start = tuple(map(from_json, validate.pair(flag("start"), self.start)))
        given = [name for name in ONLY_FOR if getattr(self, name) is not None and getattr(self, name) is not False]
        if given and self.method == "auto":
            self.method = "sfp" if self.restart else "sdo"
        for name in given:
            if self.method not in ONLY_FOR[name]:
                raise InputError(f"{flag(name)} is for the methods {', '.join(ONLY_FOR[name])}, not {self.method}")
        if self.seed is not None:
            self.seed = validate.whole(flag("seed"), self.seed)
        elif self.method in PERTURBED:
            self.seed = random.SystemRandom().getrandbits(32)

    def share(self, direct: bool) -> float:
        """The default eps, as a share of the payoff range. ``direct`` is for games that are solved in seconds."""
        return 1e-2 if self.method in FICTITIOUS else 1e-9 if direct else 1e-4
