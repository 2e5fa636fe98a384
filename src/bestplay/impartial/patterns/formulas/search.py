"""Try the formulas on a table, the simplest first."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise, product

import numpy as np

from bestplay.impartial.patterns.formulas.columns import Columns
from bestplay.impartial.patterns.formulas.formula import Formula, applied
from bestplay.impartial.patterns.formulas.terms import Band, Residues, classes_of
from bestplay.impartial.patterns.grid import Sample
from bestplay.impartial.proofs.linear import Form, minus, plus, scaled, variables
from bestplay.impartial.proofs.presburger import Check

_MODULI = range(2, 13)
_TRIED_FIRST = 12  # positions of each outcome
_LEAST_OF_EACH = 4
_MOST_CLASSES = 81


def formulas(
    sample: Sample, constants: Iterable[int], check: Check, fitted: int | None = None
) -> Iterator[Formula]:
    """Those that are fitted on the smaller positions, or on those below ``fitted``, and hold in the whole sample.

    The moduli are small, or near one of the rule's constants.
    """
    fitted = fitted or sample.side - max(sample.side // 4, 1)
    near = {constant + more for constant in constants for more in (0, 1)}
    moduli = [own for own in sorted({*_MODULI, *near}) if 2 <= own <= 2 * (sample.side - 1) // 3]
    for least in (0, 1):
        whole = sample.where(sample.points.min(axis=1) >= least)
        own = whole.where(whole.sizes < fitted)
        if min((own.entries == 0).sum(), (own.entries != 0).sum()) < _LEAST_OF_EACH:
            return
        few = _few(own)
        columns, bands = () if least else _columns(own, moduli), () if own.has_values else _bands(own, few, least)
        for formula in chain(columns, _residues(own, few, moduli, least), bands):
            check()
            if all((formula.entries(part.points) == part.entries).all() for part in (few, whole)):
                formula.fitted = fitted
                yield formula


def _few(sample: Sample) -> Sample:
    """Some lost and some won positions, which rule out most formulas."""
    rng, is_kept = np.random.default_rng(0), np.zeros(len(sample.entries), bool)
    for is_lost in (True, False):
        is_kept[rng.choice(np.flatnonzero((sample.entries == 0) == is_lost), _TRIED_FIRST)] = True
    return sample.where(is_kept)


def _columns(sample: Sample, moduli: Sequence[int]) -> Iterator[Columns]:
    heaps = variables(sample.heaps)
    subsets = [[own for place, own in enumerate(heaps) if mask >> place & 1] for mask in range(1, 2 ** len(heaps))]
    others = [[plus(heap, -1) for heap in heaps]]
    for ordered in (heaps, heaps[::-1]):
        for first, gap in ((0, 0), (0, 1), (1, 1), (1, 0)):
            steps = [plus(minus(later, own), -gap) for own, later in pairwise(ordered)]
            gaps = [plus(ordered[0], -first), *steps]
            others += [gaps[::-1][::2][::-1], gaps[::-1][1::2][::-1], gaps, steps]
    families = list(map(list, dict.fromkeys(map(tuple, filter(None, others)))))
    families = [own for own in families if len(own) > 1 or sample.has_values]  # one term is said more plainly
    for modulus in (0, *moduli):
        for terms in subsets + families:
            yield Columns(terms, modulus, sample.has_values)
        for multiple, is_misere in product(range(2, len(heaps) + 1), (False, True)):
            if not sample.has_values and (multiple > 2 or is_misere):
                yield from (Columns(terms, modulus, False, multiple, is_misere) for terms in [heaps, *families])


def _terms(heaps: int) -> list[Form]:
    """Sums and differences with small coefficients, the simplest first, each with one of its two signs."""
    largest = {2: 4, 3: 2}.get(heaps, 1)
    if heaps > 6:
        return [(*[1] * heaps, 0), (*((-1) ** heap for heap in range(heaps)), 0)]
    rows = (row for row in product(range(largest, -largest - 1, -1), repeat=heaps) if row > (0,) * heaps)
    return [(*row, 0) for row in sorted(rows, key=lambda row: sum(map(abs, row))) if np.gcd.reduce(row) == 1]


def _residues(sample: Sample, few: Sample, moduli: Sequence[int], least: int) -> Iterator[Residues]:
    for modulus in moduli:
        each = (
            [variables(sample.heaps)]
            if modulus**sample.heaps <= _MOST_CLASSES and 4 * modulus <= sample.side
            else []
        )
        for terms in [*([term] for term in _terms(sample.heaps)), *each]:
            table = np.full(modulus ** len(terms), -1)
            for part in (few, sample):
                keys = classes_of(terms, modulus, part.points)
                table[keys] = part.entries
                if (table[keys] != part.entries).any():
                    break
            else:
                if table.min() >= 0:
                    yield Residues(terms, modulus, tuple(table.tolist()), sample.has_values, least)


def _bands(sample: Sample, few: Sample, least: int) -> Iterator[Band]:
    for term in (scaled(own, sign) for own in _terms(sample.heaps) if min(own) < 0 for sign in (1, -1)):
        values = applied([term], few.points)[:, 0]
        lost, won = values[few.entries == 0], values[few.entries != 0]
        if ((won < lost.min()) | (won > lost.max())).all():
            values = applied([term], sample.points)[:, 0]
            low, high = int(values[sample.entries == 0].min()), int(values[sample.entries == 0].max())
            bounds = [high] if low == values.min() else [low, high]
            if max(map(abs, bounds)) <= sample.side // 3:
                yield Band(term, low if len(bounds) == 2 else None, high, least)
