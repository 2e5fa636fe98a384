"""A zero-sum result as text: whole for a small game, and a summary for a large one."""

import heapq
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from bestplay.core.errors import plural
from bestplay.core.numbers import Exact, exact_text
from bestplay.show.policies import policies
from bestplay.show.text import columns, in_full, label, number, within
from bestplay.zerosum.games.markov import MarkovGame
from bestplay.zerosum.games.matrix import MatrixGame
from bestplay.zerosum.games.shards import is_dask_array
from bestplay.zerosum.games.structured import StructuredGame
from bestplay.zerosum.games.tree import TreeGame
from bestplay.zerosum.options import ORACLE_METHODS
from bestplay.zerosum.result import Mixture, ZeroSumResult

_ALL_UP_TO = 20  # a list this short is shown whole
_OTHERWISE = 6
_LONGEST_FRACTION = 200
_LONGEST_NAME = 300


def describe_zero_sum(result: ZeroSumResult, game: object) -> str:
    lines = [heading(game), "", *columns(summary(result), indent="")]
    if isinstance(game, TreeGame | MarkovGame):
        return "\n".join([*lines, *policies(result, game), "", effort(result)])
    for side, aim, mix, losses in (
        ("Row", aims(result)[0], result.row, result.row_losses),
        ("Column", aims(result)[1], result.col, result.col_losses),
    ):
        among = (
            f"of {len(mix) + len(losses):,}"
            if isinstance(game, MatrixGame)
            else f"strateg{'y' if len(mix) == 1 else 'ies'}"
        )
        lines += ["", f"{side} player ({aim}) plays {len(mix):,} {among}:"]
        lines += _played(mix) + ([] if result.stopped_by else _unused(losses))
    return "\n".join([*lines, "", effort(result)])


def aims(result: ZeroSumResult) -> tuple[str, str]:
    return ("minimises", "maximises") if result.options.get("minimize") else ("maximises", "minimises")


def effort(result: ZeroSumResult) -> str:
    how, counts = list(result.stages), [plural(result.iterations, "iteration")]
    if result.noise:
        how += [f"noise {result.noise}", *([] if result.seed is None else [f"seed {result.seed}"])]
    if result.noise or result.method in ORACLE_METHODS:
        counts.append(plural(result.oracle_calls, "oracle call"))
    detail = f" ({', '.join(how)})" if how else ""
    return f"Method {result.method}{detail}: {', '.join(counts)}, {result.seconds:.2f} s"


def heading(game: object) -> str:
    if is_dask_array(game):
        return "Zero-sum game, {:,} × {:,}, as a Dask array".format(*game.shape)  # type: ignore[attr-defined]
    if isinstance(game, TreeGame):
        sets = " and ".join(f"{len(own):,}" for own in game._tree.sets)
        return f"Zero-sum game on a tree of {plural(len(game._tree.nodes), 'node')}, with {sets} information sets"
    if isinstance(game, MarkovGame):
        (count, m, n), horizon = game.rewards.shape, f", {plural(game.horizon, 'step')}" if game.horizon else ""
        return f"Markov game, {plural(count, 'state')} of {m:,} × {n:,}, discount {number(game.discount)}{horizon}"
    if not isinstance(game, MatrixGame):
        sizes: Any = (
            [plans._count for plans in game._plans]
            if isinstance(game, StructuredGame)
            else getattr(game, "sizes", None)
        )
        shape = f", {' × '.join(map(_size, sizes))}" if sizes and all(sizes) else ""
        return f"Zero-sum game{shape}, " + (
            "on decision graphs" if isinstance(game, StructuredGame) else "known by its oracles"
        )
    rows, cols = (not isinstance(labels, range) for labels in (game.rows, game.cols))
    named = "row and column" if rows and cols else "row" if rows else "column"
    labels = f"with {named} labels" if rows or cols else "without labels (strategies count from 0)"
    return f"Zero-sum game, {game.shape[0]:,} × {game.shape[1]:,}, {labels}" + f", {game._source}" * bool(
        game._source
    )


def _size(count: int) -> str:
    return f"{count:,}" if count < 10**9 else f"{Decimal(count):.2e}".replace("e+", "e")


def summary(result: ZeroSumResult) -> list[list[str]]:
    gap = result.upper - result.lower
    value = within(result.value, result.lower, result.upper)
    bounds = f"{number(result.lower)} <= value <= {number(result.upper)}  (gap {gap:.2g})"
    if result.exact_value is not None:
        near = (
            ""
            if result.exact_value.denominator == 1
            else f" = {result.value:.{12 if abs(result.value) < 1e6 else 17}g}"
        )
        value = _fraction(result.exact_value) + near
        bounds = "equal, verified in exact arithmetic"
    elif result.status == "limit":
        value = f"about {value}: NOT SOLVED, these are the best strategies so far"
    lines = [["Value", value], ["Bounds", bounds]]
    if result.estimated:
        lines = [
            ["Value", f"{value}, as an estimate"],
            ["Estimates", bounds],
            [
                "",
                "not proved: "
                + (
                    "the oracles are inexact"
                    if result.standard_error is None
                    else f"the payoffs are sampled, with a standard error of {result.standard_error:.2g}"
                ),
            ],
        ]
    if result.unique is not None or result.max_entropy:
        kind = {True: "unique", False: "one of many", None: "perhaps one of many"}[result.unique]
        proof = "" if result.exact_value is not None or result.unique is None else ", to within rounding"
        entropy = "; this one has the greatest entropy" if result.max_entropy and not result.unique else ""
        lines.append(["Equilibrium", kind + proof + entropy])
    return lines


def _fraction(value: Exact) -> str:
    text = exact_text(value)
    return text if len(text) <= _LONGEST_FRACTION else f"({len(text) - 1:,} digits; see {in_full()})"


def _played(mix: Mixture) -> list[str]:
    count = len(mix) if len(mix) <= _ALL_UP_TO else _OTHERWISE
    shown = heapq.nlargest(count, mix, key=lambda strategy: float(f"{mix[strategy]:.9e}"))
    exact = mix.exact_probability
    cells = [[label(s, _LONGEST_NAME), f"{mix[s]:.6g}", *([_fraction(exact[s])] if exact else [])] for s in shown]
    if any(len(name) > 48 for name, *_ in cells):  # long names, such as routes, go last, where they may wrap
        cells = [[*numbers, name] for name, *numbers in cells]
    lines = columns(cells)
    if count < len(mix):
        rest = max(0.0, 1 - sum(mix[strategy] for strategy in shown))
        lines.append(f"  and {len(mix) - count:,} more, with {rest:.3g} in all; {in_full()} lists them")
    return lines


def _unused(losses: Mapping[Any, float]) -> list[str]:
    if not losses:
        return []
    count = len(losses) if len(losses) <= _ALL_UP_TO else _OTHERWISE // 2
    shown = heapq.nsmallest(count, losses, key=losses.__getitem__)
    cells = [f"{label(strategy)} {losses[strategy]:.4g}" for strategy in shown]
    if count < len(losses):
        cells.append(f"and {len(losses) - count:,} more, up to {max(losses.values()):.4g}")
    lines = ["  Unused, and what each would lose:"]
    for index, cell in enumerate(cells):
        cell += "," * (index + 1 < len(cells))
        if index == 0 or len(lines[-1]) + len(cell) > 78:
            lines.append("   ")
        lines[-1] += " " + cell
    return lines
