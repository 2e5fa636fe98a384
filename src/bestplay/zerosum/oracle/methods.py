"""Run an oracle method by name, with the noise that its options ask for."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from bestplay.core.checkpoint import State
from bestplay.core.errors import InputError, flag
from bestplay.core.names import from_json
from bestplay.zerosum.games.labels import to_json
from bestplay.zerosum.games.oracle import Draw
from bestplay.zerosum.noise import Noise, theorem
from bestplay.zerosum.options import FICTITIOUS, Options
from bestplay.zerosum.oracle.arena import Contest
from bestplay.zerosum.oracle.double import Adaptive, Choice, Several, double_oracle, perturbed
from bestplay.zerosum.oracle.fictitious import Plays, fictitious_play
from bestplay.zerosum.oracle.restricted import Restricted

_MOST_STEPS = 10**7
_SIDES = ("rows", "cols")


class OracleMethod:
    """``auto`` is double oracle that adds the exact response and an adaptively perturbed one."""

    def __init__(self, contest: Contest, options: Options) -> None:
        self._contest, self._method = contest, options.method
        self._rng = np.random.default_rng(options.seed or 0)
        self._restart, self._responses = math.inf, options.responses
        #: The noise in use, in the game's units. Without a scale it is adaptive.
        self.noise: Noise | None = None
        if self._method in ("sdo", "auto"):
            self.noise = options.perturbation or Noise("uniform")
        elif self._method in ("sfp", "safp"):
            self.noise = options.perturbation or Noise("gumbel")
            if self.noise.scale is None:
                scale = self._theorem(f"give {flag('noise')} a scale, as in gumbel:5")[0]
                self.noise = Noise(self.noise.kind, float(f"{scale / contest.arena.scale:.10g}"))
            if options.restart:
                self._restart = max(2, math.ceil(min(self._theorem(f"do without {flag('restart')}")[1], 1e18)))

    def _theorem(self, otherwise: str) -> tuple[float, float]:
        arena, goal = self._contest.arena, self._contest.goal
        size = arena.size()
        if size is None or arena.range is None:
            raise InputError(f"{self._method}'s defaults need the game's payoff_range and sizes; or {otherwise}")
        if arena.range == 0:
            return 0.0, 1.0
        if goal < 1e-100 * arena.range:
            raise InputError(f"{self._method}'s defaults need {flag('eps')} above 0; or {otherwise}")
        return theorem(size, goal, arena.range)

    @property
    def description(self) -> str | None:
        """The noise, as the option that would repeat it."""
        if self.noise is None:
            return None
        return "adaptive" if self.noise == Noise("uniform") else str(self.noise)

    def run(self) -> None:
        contest, noise = self._contest, self.noise
        draw = None
        if noise is not None and noise.scale is not None:
            draw = noise.source(self._rng, noise.scale * contest.arena.scale)
        if self._method in FICTITIOUS:
            self._play(draw)
            return
        contest.budget.enter("double oracle")
        choice: Choice | None = None
        if noise is not None and self._responses:
            choice = Several(contest, noise, self._rng, self._responses)
        elif noise is not None:
            choice = (
                perturbed(contest, draw) if draw else Adaptive(contest, noise, self._rng, self._method == "auto")
            )
        game, shares = Restricted(contest.arena, contest.budget), getattr(choice, "shares", [])

        def restore(state: State) -> None:
            shares[:] = state["shares"]
            for player, side in enumerate(_SIDES):
                for strategy in state[side]:
                    game.add(player, from_json(strategy))

        def snapshot() -> State:
            return {"shares": shares} | {
                side: list(map(to_json, own)) for side, own in zip(_SIDES, game.strategies, strict=True)
            }

        with self._kept("double oracle", snapshot, restore, anytime=True):
            # A resumed run solves its last round again.
            contest.budget.iterations -= bool(contest.budget.iterations)
            double_oracle(contest, game, choice)

    def _play(self, draw: Draw | None) -> None:
        contest = self._contest
        contest.budget.enter("fictitious play")
        contest.budget.cap(_MOST_STEPS)
        plays = Plays(*([strategy] for strategy in contest.arena.start))

        def restore(state: State) -> None:
            tallies = (
                Counter({from_json(strategy): int(count) for strategy, count in state[side]}) for side in _SIDES
            )
            plays.start_from(*(list(tally.elements()) for tally in tallies))

        def snapshot() -> State:
            return {
                side: [(to_json(s), count) for s, count in own.items()]
                for side, own in zip(_SIDES, plays.tallies(), strict=True)
            }

        with self._kept("fictitious play", snapshot, restore, anytime=contest.arena.slow):
            fictitious_play(contest, plays, self._method in ("afp", "safp"), draw, self._restart)

    def _kept(
        self, stage: str, snapshot: Callable[[], State], restore: Callable[[State], None], anytime: bool
    ) -> Any:
        arena, budget, bits = self._contest.arena, self._contest.budget, self._rng.bit_generator

        def restore_all(state: State) -> None:
            bits.state = state["random"]
            arena.restore(state)
            with budget.unlimited():
                restore(state)

        budget.resume(stage, restore_all)
        return budget.keeping(stage, lambda: {"random": bits.state, **arena.snapshot(), **snapshot()}, anytime)
