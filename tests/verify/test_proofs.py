"""Proofs about games with linear moves: true ones are confirmed, and each way to forge one is caught."""

import copy
import random
import sys
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bestplay import CheckError, CheckReport, Impartial, InputError, Sum, check, solve
from bestplay.verify.linear import agreement, presburger
from bestplay.verify.linear.automata import projected
from bestplay.verify.linear.forms import Condition
from bestplay.verify.linear.points import Points
from bestplay.verify.work import Work
from tests.mangling import mangled
from tests.verify import linear_games as games
from tests.verify.linear_games import solved, tabulated

HUGE = 10**18
ODD = list(range(1, 400, 2))


@pytest.fixture(autouse=True)
def _short_climbs(monkeypatch):
    monkeypatch.setattr(agreement, "_OPTIONS", 300)
    monkeypatch.setattr(agreement, "_SMALL_POSITIONS", 60)


def report_on(rule, evidence, misere=False):
    """The report on a proof alone: as the answer for no start at all, or in misère play for empty heaps."""
    if not misere:
        period = {"period": evidence.get("period"), "preperiod": evidence.get("preperiod")}
        return check(tabulated(rule, evidence, **period), rule)
    stored = evidence["automaton"]
    game = Impartial(rule, Sum(*[0 if stored["form"] == "number" else (0,) * stored["heaps"]] * stored["parts"]))
    return check(solved(game, evidence, "first", misere=True, winning_move_count=0), game)


def changed(evidence, **changes):
    key = "automaton" if "automaton" in evidence else "recognised"
    return evidence | {key: evidence[key] | changes}


def refused(rule, evidence, message, misere=False):
    with pytest.raises(CheckError, match=message):
        report_on(rule, evidence, misere)


def grundys_game(n):
    return [Sum(part, n - part) for part in range(1, (n + 1) // 2)]


TRUE = {
    "nim": (games.nim, games.nim_proof()),
    "nim with a Nim heap": (games.nim, games.nim_proof(2, nim_heap=True)),
    "misere nim": (games.nim, games.misere_nim_proof(), True),
    "a misere sum": (games.heap, games.misere_nim_proof(1, 4), True),
    "moore": (games.moore, games.moore_proof()),
    "moore, by order": (games.moore, games.moore_proof(3, by_order=True)),
    "coins": (games.coins, games.coins_proof(nim_heap=True)),
    "halving": (games.halving, games.halving_proof()),
    "a cap": (games.heap, games.capped_heap_proof(5)),
    "kayles": (games.kayles, games.kayles_proof()),
    "many takes": (games.take(ODD), games.take_proof(ODD, 2)),
    "1, 3, 4": (games.take([1, 3, 4]), games.take_proof([1, 3, 4], 7)),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_proof(name):
    report = report_on(*TRUE[name])
    assert report.answer_confirmed
    assert report.unconfirmed == ("that the Python rule has these moves at the other positions",)
    assert "evidence" not in report.unchecked_fields


@pytest.mark.parametrize("name", ["nim", "misere nim", "halving", "a cap"])
def test_every_output_counts(name):
    rule, evidence, *misere = TRUE[name]
    outputs = evidence["automaton"]["output"]
    for state, output in enumerate(outputs):
        forged = [*outputs[:state], int(not output), *outputs[state + 1 :]]
        refused(rule, changed(evidence, output=forged), "induction fails|leading zero", *misere)


def always(output, numbers=1):
    return {"next": [[0] * 2**numbers], "output": [output]}


UP = {"choices": 0, "where": [["==", [1, -HUGE]]], "to": [[[1, 1]]]}
NIM_HEAP = games.lowering(1, [0])


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        (
            "a cap",
            {"moves": [NIM_HEAP | {"where": [], "to": [[[1, -1, -1]]]}]},
            "leaves the domain at the position 0",
        ),
        ("a cap", {"domain": [["!=", [1, -HUGE]]]}, r"leaves the domain at the position \d{19}"),
        ("coins", {"moves": [games.lowering(4, [1])]}, r"leaves the domain at the position \(0, 1, 2, 3\)"),
        ("a cap", {"moves": [NIM_HEAP, UP]}, f"move 1 of the proof raises the measure at the position {HUGE}"),
        ("nim", {"measure": [[1, 1, 0]]}, "does not lower the measure in two moves"),
        ("nim", {"measure": []}, "does not lower"),
        ("nim", {"measure": [[1, 1, -1]]}, "at least 0"),
        ("nim", always(0, 3), "gives \\(.*\\) the output 0, but so has one of its options"),
        ("nim", always(1, 3), r"gives \(0, 0, 0\) the output 1, but no option has the output 0"),
        ("nim", always(2, 3), "above the cap"),
        ("halving", always(-1), "negative"),
        ("halving", {"output": [0, 0, 1, 1, HUGE]}, "gives 3 the output 1000000000000000000, but no option has"),
        ("a cap", {"cap": None}, "the output 5, but so has one of its options"),
        ("misere nim", always(0, 3), "so has one of its options"),
        ("misere nim", always(1, 3), "it has options, and none has the output 0"),
        ("misere nim", games.column_sums(3, 2), "a position without a move is won"),
        ("misere nim", {"cap": None}, "must have the cap 1"),
        ("misere nim", {"nim_heap": True, **always(0, 4)}, "a Nim heap proves nothing"),
        ("halving", {"cap": 3}, "do not settle a move to a sum"),
        ("halving", {"cap": 1, "parts": 2, **always(0, 2)}, "exactly one part"),
        ("a cap", {"next": [[1, 1], [1, 1]], "output": [0, 1]}, "changes on a leading zero"),
        ("a cap", {"next": [[0, 7]], "output": [0]}, "a state that it does not have"),
        ("a cap", {"next": []}, "no state"),
        ("nim", always(0, 2), "must have 8 numbers"),
        ("nim", {"form": "number"}, "form must be"),
        ("nim", {"domain": [["<", [1, 0, 0, 0]]]}, "for a condition"),
        ("nim", {"moves": [NIM_HEAP]}, "must have 5 numbers"),
        (
            "kayles",
            {"moves": [games.splits(1)]},
            r"takes let the heap 2 become the heaps \[\], and its moves do not",
        ),
        ("kayles", {"moves": list(map(games.splits, (1, 2, HUGE)))}, f"moves let the heap {HUGE:,} become"),
        ("kayles", {"unequal": True}, r"moves let the heap 3 become the heaps \[1, 1\]"),
        ("kayles", {"takes": [[count, [[1, 2]]] for count in range(4)]}, r"the heaps \[1, 1, 1\]"),
        ("kayles", {"takes": [[count, [[1, 2]]] for count in range(2)]}, r"the heaps \[1, 1\]"),
        ("kayles", {"moves": [games.splits(1) | {"where": []}]}, "leaves the domain"),
        ("kayles", {"moves": [games.splits(0)]}, "without a stone"),
        ("kayles", {"moves": [UP]}, "adds stones"),
        ("kayles", {"takes": [[1, [[0, 2]]]]}, "at least 1"),
        ("kayles", {"takes": [[1, [[2, 1]]]]}, "is empty"),
        ("kayles", {"takes": [[3, [[1, 1]]]], "unequal": True}, "only two heaps"),
        ("1, 3, 4", {"moves": games.take_moves([1, 3])}, "takes let the heap 4 become"),
        ("1, 3, 4", {"moves": games.take_moves([1, 2, 3, 4])}, "moves let the heap 2 become"),
    ],
)
def test_a_forged_proof(name, changes, message):
    rule, evidence, *misere = TRUE[name]
    refused(rule, changed(evidence, **changes), message, *misere)


def test_a_subtraction_with_one_exception():
    rule, evidence = TRUE["1, 3, 4"]
    moves = games.take_moves([1, 3, 4])
    moves[2]["where"].append(["!=", [1, -HUGE]])
    refused(rule, changed(evidence, moves=moves), f"takes let the heap {HUGE:,} become")


def test_a_measure_is_lexicographic():
    """Move a stone from the first heap to the second, or take one from the second."""
    moves = [
        {"choices": 0, "where": [[">=", [1, 0, -1]]], "to": [[[1, 0, -1], [0, 1, 1]]]},
        {"choices": 0, "where": [[">=", [0, 1, -1]]], "to": [[[1, 0, 0], [0, 1, -1]]]},
    ]
    parity = {"next": [[1, 1, 2, 2], [1] * 4, [2] * 4], "output": [0, 0, 1]}

    def rule(p):
        return [(p[0] - 1, p[1] + 1)] * (p[0] > 0) + [(p[0], p[1] - 1)] * (p[1] > 0)

    assert report_on(rule, games.proof(2, moves, parity, measure=[[1, 0], [0, 1]])).answer_confirmed
    refused(rule, games.proof(2, moves, parity, measure=[[0, 1], [1, 0]]), "raises the measure")


def test_unequal_heaps_in_either_order():
    where = [[">=", [0, 1, -1]], [">=", [1, -1, -1]], ["!=", [1, -2, 0]]]
    moves = [{"choices": 1, "where": where, "to": [[[1, -1, 0]], [[0, 1, 0]]]}]
    evidence = games.recognised(moves, [[2, [[0, 0]]]], True, period=3, preperiod=1, table=[0, 0, 0, 1])

    def rule(n):
        return [Sum(n - part, part) for part in range(1, n) if 2 * part != n]

    refused(rule, evidence, "the mex of its options")
    refused(rule, changed(evidence, unequal=False), r"takes let the heap 2 become the heaps \[1, 1\]")
    refused(grundys_game, evidence, r"the proof has a move from 3 to Sum\(2, 1\)")


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("1, 3, 4", {"table": [0, 1, 0, 1, 2, 3, 1]}, "heap 6 the value 1"),
        ("1, 3, 4", {"table": [0, 1, 0, 1, 2, 3, HUGE]}, "not the mex"),
        ("1, 3, 4", {"table": [0, 1], "period": 2}, "heap 4 the value 0"),
        ("1, 3, 4", {"table": [0, 1, 0, 1, 2, 3, 2] * 2, "period": 14}, "not the least"),
        ("1, 3, 4", {"period": 6}, "a period long"),
        ("1, 3, 4", {"theorem": "x"}, "within one interval"),
        ("kayles", {"table": [1, *TRUE["kayles"][1]["table"][1:]]}, "the mex of its options"),
    ],
)
def test_a_forged_period(name, changes, message):
    refused(TRUE[name][0], TRUE[name][1] | changes, message)


LIMIT = 10**12


def up_to_three(n):
    return range(max(n - 3, 0), n)


def by_default(n, odd=777_777):
    return [*up_to_three(n), 0] if n == odd else up_to_three(n)


def by_closure(odd):
    return lambda n: [] if n == odd + 1 else up_to_three(n)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        (games.take([1, 2]), "the proof has a move from 3 to 0"),
        (games.take([1, 2, 3, 5]), "the rule has a move from 5 to 0"),
        (lambda n: [*up_to_three(n), 0] if n > 10**6 else up_to_three(n), "the rule has a move from 1000001 to 0"),
        (lambda n: [] if n == LIMIT else up_to_three(n), f"the proof has a move from {LIMIT}"),
        (by_default, "from 777777 to 0"),
        (by_closure(10**15), "from 1000000000000001"),
        (lambda n: [] if len(str(n)) > 11 else up_to_three(n), "the proof has a move"),
        (lambda n: up_to_three(n + 0 // (n - 40)), "the rule does not take"),
    ],
)
def test_a_rule_with_other_moves(rule, message):
    refused(rule, games.take_proof([1, 2, 3], 4), message)


def test_a_constant_among_many_options():
    evidence = games.capped_heap_proof(2)
    refused(lambda n: range(n > 20_000, n), evidence, "the proof has a move from 20001 to 0")
    report = report_on(lambda n: range(n > 10**9, n), evidence)
    assert "what the rule does near 1,000,000,000" in report.unconfirmed[1]


def test_a_move_that_ties_the_heaps():
    evidence = games.nim_proof(2)
    tied = {"choices": 0, "where": [["==", [1, -7, -20]], [">=", [0, 1, -9]]], "to": [[[0, 0, 1], [0, 0, 0]]]}
    refused(games.nim, changed(evidence, moves=[*evidence["automaton"]["moves"], tied]), r"from \(83, 9\)")


@pytest.mark.parametrize(
    "rule",
    [
        lambda n: [k for k in range(n) if n - k <= 3],
        lambda n: list(range(n))[-3:],
        lambda n: up_to_three(n) if n < 10**9 else [k for k in range(n) if n - k <= 3],
    ],
)
def test_a_rule_is_not_run_where_it_is_slow(rule):
    tracer = sys.gettrace()
    assert report_on(rule, games.take_proof([1, 2, 3], 4)).answer_confirmed
    assert sys.gettrace() is tracer


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"version": 2}, "version 2"),
        ({"parts": 8}, "more than 7 numbers"),
        ({"moves": [NIM_HEAP | {"choices": 9}]}, "more than 8 choices"),
        ({"domain": [[">=", [1, 10**100]]]}, "more than 256 bits"),
        ({"moves": [NIM_HEAP | {"where": [[">=", [HUGE, -HUGE - 1, -1]]]}]}, "transitions"),
        ({"domain": [["==", [1, -HUGE]]], "moves": [], **always(0)}, "safely"),
    ],
)
def test_past_a_limit_nothing_is_confirmed(changes, reason, monkeypatch):
    monkeypatch.setattr(presburger, "MOST_STEPS", 100_000)
    evidence, game = changed(games.capped_heap_proof(1), **changes), Impartial(lambda n: list(range(n)), HUGE)
    for report in (report_on(game, evidence), check(solved(game, evidence, "first", [(0, HUGE, [0])]), game)):
        assert not report.answer_confirmed
        assert reason in report.unconfirmed[0]


def answers():
    nim = Impartial(games.nim, (HUGE, 5))
    yield "outcome", nim, solved(nim, games.nim_proof(2), "first", [(0, [HUGE, 5], [[5, 5]])], winning_move_count=1)
    game = Impartial(games.nim, Sum((HUGE, 5), (1, 0)))
    moves = [(0, [HUGE, 5], [[4, 5]])]
    yield "nim heap", game, solved(game, games.nim_proof(2, True), "first", moves, grundy=HUGE + 4)
    game = Impartial(games.heap, Sum(HUGE, 1, 1))
    yield "misere", game, solved(game, games.misere_nim_proof(1, 3), "first", [(0, HUGE, [1])], misere=True)
    game, moves = Impartial(games.halving, HUGE + 1), [(0, HUGE + 1, [HUGE, 1])]
    yield "sums", game, solved(game, games.halving_proof(), "first", moves, grundy=2, winning_move_count=1)
    game, moves = Impartial(games.kayles, HUGE + 1), [(0, HUGE + 1, [HUGE // 2] * 2)]
    yield "period", game, solved(game, games.kayles_proof(), "first", moves, grundy=4, basis="period")
    game, moves = Impartial(games.between(10**9, 10**15), 10**15), [(0, 10**15, [0])]
    yield "theorem", game, solved(game, games.between_proof(10**9, 10**15), "first", moves, grundy=10**6)


ANSWERS = {name: (record, game) for name, game, record in answers()}


@pytest.mark.parametrize("name", ANSWERS)
def test_an_answer_at_a_huge_start(name):
    record, game = ANSWERS[name]
    report = check(record, game)
    assert report.answer_confirmed
    assert "the listed winning moves are legal and keep the outcome" in report.confirmed
    assert ("the count of winning moves is 1" in report.confirmed) == (name == "sums")
    assert not [claim for claim in report.unconfirmed if claim.startswith("the field")]


def moving(name, to):
    return {"winning_moves": [ANSWERS[name][0]["winning_moves"][0] | {"to": to}]}


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("outcome", {"winner": "second"}, "as the winner"),
        ("outcome", {"grundy": 1}, "outcomes prove no Grundy value"),
        ("outcome", moving("outcome", [[4, 4]]), "not legal"),
        ("outcome", moving("outcome", [[4, 5]]), "not one of the winning moves"),
        ("outcome", moving("outcome", None), "must be a list"),
        ("outcome", {"evidence": {"whole": games.nim_proof(2)}}, "needs misère play"),
        ("outcome", {"evidence": {"parts": [changed(games.nim_proof(2), domain=[[">=", [0, -1, 4]]])]}}, "outside"),
        ("nim heap", {"grundy": HUGE}, "the Grundy value is"),
        ("nim heap", {"grundy": None, "evidence": {"parts": [games.nim_proof(2)]}}, "do not settle a sum"),
        ("misere", {"winner": "second"}, "as the winner"),
        ("misere", moving("misere", [0]), "not one of the winning moves"),
        ("misere", {"evidence": {"whole": games.misere_nim_proof(1, 2)}}, "sums of 2 parts"),
        ("misere", {"evidence": {"whole": games.take_proof([1], 2)}}, "nothing about misère play"),
        ("sums", {"winning_move_count": 2}, "is 1, not 2"),
        ("sums", moving("sums", [1, HUGE]), "not legal"),
        ("period", {"basis": "theorem"}, "as its basis"),
        ("theorem", moving("theorem", [10**15 - 10**9 + 1]), "not legal"),
        ("theorem", moving("theorem", [10**9]), "not one of the winning moves"),
    ],
)
def test_a_forged_answer(name, changes, message):
    record, game = ANSWERS[name]
    with pytest.raises(CheckError, match=message):
        check(record | changes, game)


def test_each_part_on_its_own():
    game, winners = Impartial(games.heap, Sum(0, 1, HUGE)), ["first", "second", "first"]
    record = solved(game, games.misere_nim_proof(1), None, misere=True, winners=winners)
    assert check(record, game).answer_confirmed
    with pytest.raises(CheckError, match="winner of part 1"):
        check(record | {"winners": ["first"] * 3}, game)


def test_values_at_the_cap():
    game = Impartial(games.heap, 3)
    with pytest.raises(CheckError, match="not below the cap"):
        check(solved(game, games.capped_heap_proof(3), "first", [(0, 3, [0])], grundy=3), game)
    other = Impartial(games.heap, 7)
    record = solved(game + other, {}, "first", [(1, 7, [3])], grundy=4, basis="search", winning_move_count=1)
    record["evidence"] = {"parts": [games.capped_heap_proof(4), *solve(other).to_dict()["evidence"]["parts"]]}
    assert "the count of winning moves is 1" in check(record, game + other).confirmed


@settings(max_examples=150)
@given(st.sampled_from(["sums", "theorem", "misere"]), st.data())
def test_a_mangled_proof_never_gives_a_traceback(name, data):
    record, game = ANSWERS[name]
    assert mangled(copy.deepcopy(record), game, data) in (CheckReport, CheckError, InputError)


@pytest.mark.parametrize("seed", range(60))
def test_the_decision_procedure_against_brute_force(seed):
    """Two given numbers, and a third up to 12 that is projected away."""
    generator = random.Random(seed)
    conditions = [Condition(">=", (0, 0, -1, 12))]
    for _ in range(generator.randint(1, 3)):
        form = *(generator.randint(-3, 3) for _ in range(3)), generator.randint(-12, 12)
        conditions.append(Condition(generator.choice([">=", ">=", "==", "!="]), form))

    def holds(*values):
        totals = [(op, sum(a * x for a, x in zip(form, (*values, 1), strict=True))) for op, form in conditions]
        return all({">=": total >= 0, "==": total == 0, "!=": total != 0}[op] for op, total in totals)

    logic, points = presburger.Presburger(), Points(conditions, 2, 3)
    shadow, any_found = projected(logic.region(conditions, 3), 2, logic.work), False
    for pair in product([*range(9), 100], repeat=2):
        found = [(*pair, third) for third in range(13) if holds(*pair, third)]
        assert shadow.run(pair) == bool(found)
        assert list(points.extending(pair, Work(100))) == found
        any_found |= bool(found)
    solution = logic.solution(conditions, 3)
    assert holds(*solution) if solution else not any_found
