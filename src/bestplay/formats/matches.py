"""Read results of matches: a line for each pair with its score, or for each match with its winner."""

import re
from collections import Counter, defaultdict
from fractions import Fraction
from typing import Any

from bestplay.core.errors import InputError, brief
from bestplay.core.numbers import Exact, as_exact
from bestplay.formats.headings import doubt_twins, is_word
from bestplay.formats.numerals import numbers_in
from bestplay.formats.pairings import complete
from bestplay.formats.reading import current
from bestplay.formats.text import Grid
from bestplay.zerosum.games.matrix import MatrixGame

_DRAW = re.compile(r"(draw|tie|tied)\b.*|1/2-1/2|½-½", re.IGNORECASE)
_CHESS = {"1-0": 1, "0-1": -1}

#: Two entrants, and what the first got.
Meeting = tuple[str, str, Exact]


def are_matches(grid: Grid) -> bool:
    """No payoff table has two columns of names."""
    if "winner" in (cell.strip().lower() for cell in grid.cells(0)[:50]):
        return True
    later = [
        [cell.strip() for cell in grid.cells(k)]
        for k in range(len(grid.lines) > 1, min(len(grid.lines), 50))
        if grid.outline(k)[1] in (3, 4)
    ]
    return (
        bool(later)
        and len(later) >= min(len(grid.lines), 50) - 1
        and all(is_word(row[0]) and is_word(row[1]) for row in later)
    )


def read_matches(grid: Grid) -> MatrixGame:
    rows = grid.rows()
    titles = [cell.lower() for cell in rows[0]]
    names = {cell for row in rows[1:] for cell in row[:2]}
    worded = len(rows) > 1 and all(map(is_word, rows[0][2:])) and not names & set(rows[0][:2])
    top = int(
        "winner" in titles
        or (worded and (len(rows[0]) < 3 or _winner(rows[0], 0, 1, 2, []) is None) and len(rows[0]) > 2)
    )
    for line, row in enumerate(rows):
        if len(row) != len(rows[0]) or len(row) < 2 or ("winner" not in titles and (len(row) > 4 or "" in row)):
            raise InputError(
                f"{grid.place(line)}: a match needs two names, and then a winner, a score or both scores; not "
                f"{brief(row)}"
            )
    if len(rows) == top:
        raise InputError(f"{grid.name} has a header, but no matches")
    by_winner = "winner" in titles or len(rows[0]) == 2 or (len(rows[0]) == 3 and _by_winner(rows[top:]))
    meetings = _from_winners(grid, rows, top) if by_winner else _from_scores(grid, rows, top)
    if mutual := by_winner or len(rows[0]) == 4:
        meetings += [(b, a, -score) for a, b, score in meetings]
    firsts, seconds = (list(dict.fromkeys(meeting[side] for meeting in meetings)) for side in (0, 1))
    if mutual or set(firsts) & set(seconds) or current().antisymmetric:
        firsts = seconds = list(dict.fromkeys(name for meeting in meetings for name in meeting[:2]))
    doubt_twins([*firsts, *seconds], grid.name)
    current().require(grid.name, len(firsts) * len(seconds), "pairs of entrants")
    scores: dict[Any, list[Exact]] = defaultdict(list, {(name, name): [0] for name in firsts if mutual})
    for a, b, score in meetings:
        scores[a, b].append(score)
    table = [
        [Fraction(sum(own), len(own)) if (own := scores.get((a, b))) else None for b in seconds] for a in firsts
    ]
    game = complete(table, firsts, seconds, grid.name)
    game._source = f"from {len(rows) - top:,} lines of results, as " + (
        "wins less losses a match" if by_winner else "mean margins" if mutual else "mean scores"
    )
    return game


def _by_winner(rows: list[list[str]]) -> bool:
    """Entrants may be numbers, and a score may then look like one of them now and then."""
    named = sum(_winner(row, 0, 1, 2, []) is not None for row in rows)
    return named == len(rows) or 2 * sum(is_word(row[2]) for row in rows) > len(rows)


def _winner(row: list[str], first: int, second: int, verdict: int, titles: list[str]) -> int | None:
    said = row[verdict]
    for column, score in ((first, 1), (second, -1)):
        if said == row[column] or (titles and said.lower() == titles[column]):
            return score
    return 0 if _DRAW.fullmatch(said) else _CHESS.get(said)


def _from_winners(grid: Grid, rows: list[list[str]], top: int) -> list[Meeting]:
    titles = [cell.lower() for cell in rows[0]] if top else []
    verdict = titles.index("winner") if "winner" in titles else 2 if len(rows[0]) > 2 else 0
    others = [column for column in range(len(rows[0])) if column != verdict]
    if "loser" in titles or len(others) == 1:
        first, second = verdict, titles.index("loser") if "loser" in titles else others[0]
    else:  # the two columns that the winners come from
        hits = Counter({k: sum(_winner(row, k, k, verdict, titles) == 1 for row in rows[top:]) for k in others})
        first, second = sorted(column for column, _ in hits.most_common(2))
        if len(others) > 2 and not (hits[first] and hits[second]):
            raise InputError(
                f"{grid.name}: it is not clear which two columns name the entrants; keep only those and the winner"
            )
    meetings: list[Meeting] = []
    for line, row in enumerate(rows[top:], top):
        score = _winner(row, first, second, verdict, titles)
        if score is None or not (row[first] and row[second]):
            raise InputError(
                f"{grid.place(line, verdict)}: the winner must be {brief(row[first])}, {brief(row[second])} or "
                f"draw, not {brief(row[verdict])}"
            )
        meetings.append((row[first], row[second], score))
    return meetings


def _from_scores(grid: Grid, rows: list[list[str]], top: int) -> list[Meeting]:
    cells = [
        (line, place, cell) for line, row in enumerate(rows[top:], top) for place, cell in enumerate(row[2:], 2)
    ]
    scores = []
    for (line, place, cell), text in zip(cells, numbers_in(grid, cells), strict=True):
        try:
            score = as_exact(text)
        except InputError as error:
            raise InputError(f"{grid.place(line, place)}: {error}") from None
        if score is None:
            raise InputError(f"{grid.place(line, place)}: a score must be a finite number, not {brief(cell)}")
        scores.append(score)
    if len(rows[0]) == 4:
        scores = [own - other for own, other in zip(scores[::2], scores[1::2], strict=True)]
    return [(row[0], row[1], score) for row, score in zip(rows[top:], scores, strict=True)]
