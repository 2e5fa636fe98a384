"""A zero-sum game whose strategies are paths, and whose payoff is a sum over pairs of their features."""

import hashlib
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np

from bestplay.core.arrays import Indices
from bestplay.core.errors import InputError, brief
from bestplay.core.numbers import Exact, as_exact
from bestplay.zerosum.games.plans import ALWAYS, DecisionDag, Plans


class StructuredGame:
    """The bilinear game ``x' A y``, where ``x`` and ``y`` count the features on each player's walk.

    Solvers never list the strategies, so there may be astronomically many.

    Args:
        payoffs: Maps ``(row_feature, col_feature)`` to what the column player pays when both occur. Pairs that
            are left out pay nothing. None in place of a feature means "whatever that player does".
        rows: The strategies of the row player, who maximises.
        cols: The strategies of the column player.

    Raises:
        InputError: If a payoff is no finite number, or names a feature that no move has.
    """

    #: Whether a strategy is a number of troops for each field, which a plot can show.
    _battlefields = False

    def __init__(
        self, payoffs: Mapping[tuple[Hashable, Hashable], object], rows: DecisionDag, cols: DecisionDag
    ) -> None:
        if not (isinstance(rows, DecisionDag) and isinstance(cols, DecisionDag) and isinstance(payoffs, Mapping)):
            raise InputError("StructuredGame takes a dict of payoffs and two DecisionDag objects")
        pairs, amounts = [], []
        for key, amount in payoffs.items():
            if not isinstance(key, tuple) or len(key) != 2:
                raise InputError(f"payoffs must map (row feature, column feature) pairs, not {brief(key)}")
            for side, plans, feature in zip(("row", "column"), (rows, cols), key, strict=True):
                if feature is not None and feature not in plans._numbers:
                    raise InputError(f"payoffs[{brief(key)}]: no move of the {side} player has that feature")
            number = as_exact(amount)
            if number is None:
                raise InputError(f"payoffs[{brief(key)}] must be a finite number, not {brief(amount)}")
            pairs.append((rows._numbers.get(key[0], ALWAYS), cols._numbers.get(key[1], ALWAYS)))
            amounts.append(number)
        places = np.array(pairs, dtype=np.intp).reshape(-1, 2)
        self._assemble((rows, cols), (places[:, 0], places[:, 1]), np.arange(len(amounts)), amounts)

    @classmethod
    def _from_arrays(
        cls, plans: tuple[Plans, Plans], places: tuple[Indices, Indices], codes: Indices, amounts: Sequence[Exact]
    ) -> Self:
        """The game in which the pair of features at ``places[0][k], places[1][k]`` pays ``amounts[codes[k]]``."""
        game = cls.__new__(cls)
        game._assemble(plans, places, codes, amounts)
        return game

    def _assemble(
        self, plans: tuple[Plans, Plans], places: tuple[Indices, Indices], codes: Indices, amounts: Sequence[Exact]
    ) -> None:
        if any(not -1e280 <= amount <= 1e280 for amount in amounts):
            raise InputError("the payoffs of a structured game go up to 1e280")
        self._plans, self._places, self._codes, self._amounts = plans, places, codes, amounts

    def __repr__(self) -> str:
        return f"<StructuredGame with {' and '.join(f'{len(plans._heads) - 1:,}' for plans in self._plans)} moves>"

    @cached_property
    def _matrix(self) -> Any:
        """``A`` in floats, as a CSR array."""
        from scipy.sparse import csr_array

        rows, cols = (plans._feature_count for plans in self._plans)
        values: Any = np.array([float(amount) for amount in self._amounts])[self._codes]
        matrix: Any = csr_array((values, self._places), shape=(rows, cols))
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return matrix

    def _constant(self) -> Exact:
        """What is paid whatever both players do."""
        always = (self._places[0] == ALWAYS) & (self._places[1] == ALWAYS)
        return sum(self._amounts[code] for code in self._codes[always])

    def _exact_gains(self, player: int, counts: Mapping[int, Exact]) -> list[Exact]:
        """What each feature of ``player`` pays the row player, when the opponent's occur this often."""
        gains: list[Exact] = [0] * self._plans[player]._feature_count
        own, other = self._places[player], self._places[1 - player]
        wanted = np.isin(other, list(counts))
        for mine, theirs, code in zip(*(part[wanted].tolist() for part in (own, other, self._codes)), strict=True):
            gains[mine] += self._amounts[code] * counts[theirs]
        return gains

    def _fingerprint(self) -> str:
        digest, matrix = hashlib.sha256(b"structured\n"), self._matrix
        graphs = [part for plans in self._plans for part in (plans._tails, plans._heads, plans._features)]
        for part in (*graphs, matrix.indptr, matrix.indices):
            digest.update(b"%d\n" % len(part) + part.astype("<i8").tobytes())
        digest.update(matrix.data.astype("<f8").tobytes())
        return "sha256:" + digest.hexdigest()
