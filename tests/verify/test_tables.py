"""Tables on several heaps, of families and of misère play: true ones are confirmed, and forged ones caught."""

import contextlib
import copy
from functools import cache, reduce
from itertools import product
from operator import xor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bestplay import CheckError, Impartial, Sum
from bestplay.core.game import model_of
from bestplay.impartial.games.game import SequenceModel
from bestplay.verify import tables
from bestplay.verify.boxes import Box
from bestplay.verify.linear import agreement
from bestplay.verify.report import Findings
from bestplay.verify.sequence import check_sequence
from tests.mangling import JUNK
from tests.verify import linear_games as games
from tests.verify.linear_games import tabulated

HUGE = 10**18


@pytest.fixture(autouse=True)
def _short_climbs(monkeypatch):
    monkeypatch.setattr(agreement, "_OPTIONS", 100)
    monkeypatch.setattr(agreement, "_SMALL_POSITIONS", 30)


def checked(record, rule):
    findings, game = Findings(), rule if isinstance(rule, Impartial) else Impartial(rule)
    findings.recomputed("format", "kind")
    check_sequence(record, SequenceModel(*model_of(game).components), findings)
    return findings.report(record)


def misere_nim_is_lost(heaps):
    return reduce(xor, heaps) == (1 if max(heaps) <= 1 else 0)


def two_heaps(last, evidence=None):
    values = [[a ^ b for b in range(last + 1)] for a in range(last + 1)]
    losing = [[a, a] for a in range(last + 1)]
    return tabulated(games.nim, evidence, upto=[last, last], values=values, losing=losing)


def misere(rule, last, evidence=None):
    losing = [list(index) for index in product(range(last + 1), repeat=3) if misere_nim_is_lost(index)]
    return tabulated(rule, evidence, misere=True, upto=[last] * 3, losing=losing)


@cache
def cases():
    one_heap = {"upto": 8, "values": [0, 1, 0, 1, 2, 3, 2, 0, 1], "losing": [0, 2, 7]}
    take, interval = games.take([1, 3, 4]), games.between(2, HUGE)
    family = {"family": [None, *([[n, 2 * n, 3 * n]] for n in range(1, 4))]}
    sums = {"family": [[n, n + 1] for n in range(4)]}
    by_theorem = {"period": HUGE + 2, "preperiod": 0, "upto": 5, "values": [0, 0, 1, 1, 2, 2]}
    return {
        "box": (two_heaps(4), games.nim),
        "outcomes": (two_heaps(4) | {"values": None}, games.nim),
        "sum": (two_heaps(4, {"layout": "sum"}), games.heap),
        "family": (tabulated(games.nim, family, upto=3, values=[None, 0, 0, 12], losing=[1, 2]), games.nim),
        "family of sums": (tabulated(games.heap, sums, upto=3, values=[1, 3, 1, 7], losing=[]), games.heap),
        "misere": (misere(games.nim, 3), games.nim),
        "misere sum": (misere(games.heap, 3, {"layout": "sum"}), games.heap),
        "misere heap": (tabulated(games.heap, misere=True, upto=5, losing=[1]), games.heap),
        "one heap": (tabulated(take, **one_heap), take),
        "period": (tabulated(take, games.take_proof([1, 3, 4], 7), period=7, preperiod=0, **one_heap), take),
        "theorem": (tabulated(interval, games.between_proof(2, HUGE), **by_theorem), interval),
        "automaton": (two_heaps(4, games.nim_proof(2, nim_heap=True)), games.nim),
        "misere automaton": (misere(games.heap, 3, games.misere_nim_proof(1, 3) | {"layout": "sum"}), games.heap),
    }


@pytest.mark.parametrize("name", cases())
def test_a_true_table(name):
    report = checked(*cases()[name])
    assert report.answer_confirmed
    assert not {"values", "losing", "upto", "evidence"} & set(report.unchecked_fields)
    assert not [claim for claim in report.unconfirmed if claim.startswith("the field")]
    assert any("were meant" in claim for claim in report.unconfirmed) == name.startswith("family")


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("box", {"values": [[0, 1], [1, 2]], "upto": [1, 1], "losing": None}, r"\[1, 1\] the value 2"),
        ("box", {"upto": [4, 3]}, "shape"),
        ("box", {"upto": [4, -1]}, "'upto' must be"),
        ("box", {"losing": [[0, 0]]}, r"disagree at the index \[1, 1\]"),
        ("box", {"values": [[0, None]], "upto": [0, 1]}, "both a position and a value"),
        ("box", {"values": [[0, "1"]], "upto": [0, 1]}, "for a Grundy value"),
        ("box", {"evidence": {"layout": "row"}}, "unknown layout"),
        ("box", {"upto": [4], "values": None, "losing": [], "evidence": {"family": [[7]] * 5}}, "does not take"),
        ("box", {"proof": "It is so."}, "has not proved"),
        ("outcomes", {"losing": [[0, 0]]}, r"\[1, 1\] as won, but by a search it is lost"),
        ("outcomes", {"losing": [[0, 0], [0, 1], [1, 1]]}, r"\[0, 1\] as lost"),
        ("outcomes", {"losing": [[1, 1], [0, 0]]}, "not in order"),
        ("outcomes", {"losing": [[5, 5]]}, "not a position of the table"),
        ("outcomes", {"options": {"misere": True}}, r"\[0, 0\] as lost"),
        ("family", {"values": [None, 0, 0, 11]}, "index 3 the value 11, but by a search it is 12"),
        ("family", {"values": [0, 0, 0, 12]}, "both a position and a value"),
        ("family", {"values": None, "losing": [0, 1, 2]}, "not a position of the table"),
        ("family", {"upto": 4}, "one entry for each index"),
        ("family", {"evidence": {"family": [None, [{}], [], []]}}, "not a position"),
        ("misere", {"values": [[[0]]]}, "misère play has no Grundy values"),
        ("misere sum", {"losing": [[0, 0, 1]]}, "as won"),
        ("misere heap", {"proved": True, "period": 1, "preperiod": 0}, "nothing about misère play"),
        ("one heap", {"losing": [0, 2]}, "not those of value 0"),
        ("one heap", {"upto": 9}, "shape"),
        ("period", {"period": 14}, "another period"),
        ("period", {"values": [0, 1, 0, 1, 2, 3, 2, 0, 2]}, "heap 8 the value 2"),
        ("theorem", {"values": [0, 0, 1, 1, 2, 3]}, "heap 5 the value 3"),
        ("theorem", {"preperiod": 1}, "another period"),
        ("automaton", {"values": [[0, 2]], "upto": [0, 1], "losing": None}, "by the proof it is 1"),
        ("automaton", {"period": 2}, "proves no period"),
        ("misere automaton", {"losing": []}, "by the proof it is lost"),
    ],
)
def test_a_forged_table(name, changes, message):
    record, rule = cases()[name]
    with pytest.raises(CheckError, match=message):
        checked(record | changes, rule)


def test_positions_that_were_not_stored():
    record, rule = cases()["family"]
    assert not checked(record | {"evidence": {"family": None}}, rule).answer_confirmed


def test_a_large_table_is_sampled(monkeypatch):
    monkeypatch.setattr(tables, "MOST_MOVES", 5000)
    record = two_heaps(40)
    for true in (record, record | {"values": None}):
        report = checked(true, games.nim)
        assert report.answer_confirmed
        assert "would take too long" in report.unconfirmed[0]
    with pytest.raises(CheckError, match="by its options in the table it is lost"):
        checked(record | {"values": None, "losing": record["losing"][:-1]}, games.nim)


def test_huge_positions_are_left_to_the_proof():
    def rule(n):
        return list(range(n))

    family = {"family": [[0], [10**10], [HUGE]]}
    assert not checked(tabulated(rule, family, upto=2, losing=[0]), rule).answer_confirmed
    report = checked(tabulated(rule, family | games.capped_heap_proof(1), upto=2, losing=[0]), rule)
    assert "losing" not in report.unchecked_fields


def test_a_cycle_has_no_values():
    def rule(p):
        return [(1 - p[0],)]

    with pytest.raises(CheckError, match="come back"):
        checked(tabulated(rule, upto=[1], values=[0, 1]), rule)
    assert not checked(tabulated(rule, upto=[1], losing=[[0]]), rule).answer_confirmed


def test_a_deep_game_needs_no_recursion():
    rule = games.take([1])
    assert checked(tabulated(rule, {"family": [[20_001]]}, upto=0, values=[1]), rule).answer_confirmed


@pytest.mark.parametrize(
    ("name", "heap", "grundy"),
    [("box", [1, 2], 3), ("box", [9, 2], 11), ("automaton", [HUGE, 1], HUGE + 1), ("one heap", 5, 3)],
)
def test_starts(name, heap, grundy):
    record, rule = cases()[name]
    start = {"heap": heap, "winner": "first", "grundy": grundy}
    assert "starts" not in checked(record | {"starts": [start]}, rule).unchecked_fields
    for forgery, message in [({"winner": "second"}, "the winner of the start"), ({"grundy": 1}, "another Grundy")]:
        with pytest.raises(CheckError, match=message):
            checked(record | {"starts": [start | forgery]}, rule)


def test_starts_that_are_large_or_no_numbers():
    starts = [{"heap": HUGE, "winner": "first"}]
    assert "starts" in checked(tabulated(games.heap, starts=starts), games.heap).unchecked_fields
    assert "starts" not in checked(tabulated(games.halving, starts=starts), games.halving).unchecked_fields
    game = Impartial(lambda cards: [cards - {card} for card in cards], Sum(frozenset("ab")))
    assert (
        "starts"
        not in checked(tabulated(game, starts=[{"heap": ["a", "b"], "winner": "second"}]), game).unchecked_fields
    )


def test_prose_claims_nothing_or_is_named():
    record, rule = cases()["automaton"]
    report = checked(record | {"proof": "Lost when equal.", "why_unproved": "x", "why_no_pattern": "y"}, rule)
    assert report.unconfirmed[1:] == ("the wording of the proved statement",)


def test_small_indices_come_first():
    box = Box([2, 0, 3])
    cells = list(box.smallest_first())
    largest = [max(box.numbers(cell)) for cell in cells]
    assert (sorted(cells), largest) == (list(range(12)), sorted(largest))


@settings(max_examples=300)
@given(st.sampled_from(["box", "family", "misere sum", "one heap"]), st.data())
def test_a_mangled_table_never_gives_a_traceback(name, data):
    record, rule = cases()[name]
    place = record = copy.deepcopy(record) | {"starts": [{"heap": 1, "winner": "first"}]}
    while True:
        key = data.draw(st.sampled_from(list(place) if isinstance(place, dict) else range(len(place))))
        if not (isinstance(place[key], dict | list) and place[key] and data.draw(st.integers(0, 3))):
            break
        place = place[key]
    place[key] = data.draw(JUNK)
    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(CheckError):
        patch.setattr(tables, "MOST_MOVES", 20_000)
        checked(record, rule)
