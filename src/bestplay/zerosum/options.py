"""The options of a zero-sum solve, validated once."""

from dataclasses import dataclass

from bestplay.core import validate
from bestplay.core.errors import flag

METHODS = ("auto", "lp", "cfr")


@dataclass
class Options:
    """See `bestplay.solve` for what each one means."""

    method: str = "auto"
    eps: float | None = None
    seed: int | None = None
    exact: bool = False
    max_entropy: bool = False

    def __post_init__(self) -> None:
        self.method = validate.choice(flag("method"), self.method, METHODS)
        self.exact = validate.switch(flag("exact"), self.exact)
        self.max_entropy = validate.switch(flag("max_entropy"), self.max_entropy)
        if self.eps is not None:
            self.eps = validate.amount(flag("eps"), self.eps)
        if self.seed is not None:
            self.seed = validate.whole(flag("seed"), self.seed)
