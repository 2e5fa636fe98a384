"""Backward induction and pruning, against a listing of every strategy profile."""

import copy
import itertools
import json
import pickle
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bestplay
from bestplay import CHANCE, CheckError, InputError, LimitWarning, TurnBased, check, game, solve
from tests.mangling import mangled


def checked(one, **options):
    result = solve(one, **options)
    assert check(json.loads(result.to_json()), one).confirmed
    return result


def trees(players, constant_sum=False, leaves=8):
    """An end is (None, payoffs). Equal subtrees are equal positions, so they are shared."""
    payoffs = st.tuples(*[st.integers(0, 2)] * players).map(lambda p: (p[0], 2 - p[0]) if constant_sum else p)
    movers = st.sampled_from([*range(players), *range(players), CHANCE])
    return st.recursive(
        st.tuples(st.none(), payoffs),
        lambda below: st.tuples(movers, st.lists(below, min_size=1, max_size=3).map(tuple)),
        max_leaves=leaves,
    )


def as_game(tree, constant_sum=False):
    return TurnBased(
        tree,
        lambda node: node[0],
        lambda node: {} if node[0] is None else dict(enumerate(node[1])),
        lambda node: node[1],
        lambda node: dict.fromkeys(range(len(node[1])), 1 / len(node[1])),
        constant_sum,
    )


def perfect_outcomes(node, pick=lambda best: best):
    """By every combination of what the subgames may give."""
    mover, below = node
    if mover is None:
        return {below}
    found = set()
    for combination in itertools.product(*(perfect_outcomes(child, pick) for child in below)):
        if mover == CHANCE:
            found.add(tuple(Fraction(sum(column), len(below)) for column in zip(*combination, strict=True)))
        else:
            found.update(pick([own for own in combination if own[mover] == max(o[mover] for o in combination)]))
    return found


def nodes(tree):
    return [tree] + [node for child in tree[1] if tree[0] is not None for node in nodes(child)]


PICKS = {
    "first": lambda best: best[:1],
    "last": lambda best: best[-1:],
    "generous": lambda best: [max(best, key=sum)],
    "spiteful": lambda best: [min(best, key=sum)],
}


@settings(max_examples=300)
@given(st.integers(1, 3).flatmap(trees), st.sampled_from(list(PICKS)))
def test_outcomes_and_ties(tree, ties):
    result, every = checked(as_game(tree), all=True, ties=ties), perfect_outcomes(tree)
    assert {tuple(result.payoffs)} == perfect_outcomes(tree, PICKS[ties])
    assert (set(map(tuple, result.outcomes)), result.outcomes_complete) == (every, True)
    assert result.unique == solve(as_game(tree)).unique == (len(every) == 1)
    for node in nodes(tree):
        assert {tuple(result.payoffs_at(node))} == perfect_outcomes(node, PICKS[ties])
        if node[0] not in (None, CHANCE):
            assert result.payoffs_at(node[1][result.best_move(node)]) == result.payoffs_at(node)


@settings(max_examples=300)
@given(trees(2, constant_sum=True, leaves=25), st.sampled_from(["first", "last"]))
def test_pruning_changes_nothing(tree, ties):
    pruned, plain = checked(as_game(tree, True), ties=ties), solve(as_game(tree), ties=ties)
    assert (pruned.payoffs, pruned.play, pruned.first_moves, pruned.unique) == (
        plain.payoffs,
        plain.play,
        plain.first_moves,
        True,
    )
    for node in nodes(tree):
        assert pruned.payoffs_at(node) == plain.payoffs_at(node)
        assert node[0] in (None, CHANCE) or pruned.best_move(node) == plain.best_move(node)


def test_three_players_with_a_constant_sum_are_not_pruned():
    tree = (0, ((1, ((None, (1, 1, 1)), (None, (0, 3, 0)))), (2, ((None, (2, 0, 1)), (None, (3, 0, 0))))))
    assert checked(as_game(tree, True)).payoffs == [2, 0, 1]


def test_too_many_outcomes_are_cut_short_and_said_to_be():
    tree = (CHANCE, tuple((0, ((None, (0, 0)), (None, (0, 2**k)))) for k in range(14)))
    result = solve(as_game(tree), all=True)
    assert (len(result.outcomes), result.outcomes_complete, result.unique) == (10_000, False, False)


def test_chance_is_exact():
    one = TurnBased(
        0,
        lambda p: CHANCE if p == 0 else np.int64(0),
        lambda p: {face: face for face in range(1, 7)} if p == 0 else {"keep": -p, "swap": -3.3} if p > 0 else {},
        lambda p: np.array([-p]),
        lambda p: dict.fromkeys(range(1, 7), 1 / 6),
    )
    result = checked(one)
    assert result.payoffs == [Fraction(249, 60)]
    assert result.to_dict()["play"] == [
        {"player": "chance", "move": 1, "probability": "1/6"},
        {"player": 0, "move": "swap"},
    ]
    assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()
    for position, message in ((0, "chance moves"), (-1, "over"), ([], "hashable")):
        with pytest.raises(InputError, match=message):
            result.best_move(position)


@pytest.mark.parametrize("constant_sum", [False, True])
def test_deep_endless_and_circular_games(constant_sum):
    def line(following):
        return TurnBased(0, lambda p: p % 2, following, lambda p: (1, -1), constant_sum=constant_sum)

    assert len(solve(line(lambda p: {"on": p + 1} if p < 50_000 else {})).play) == 50_000
    with pytest.raises(InputError, match=r"cycle.*: 2 → 3 → 4 → 2"):
        solve(line(lambda p: {"on": p + 1 if p < 4 else 2}))
    with pytest.warns(LimitWarning, match="1,000 positions"):
        result = solve(line(lambda p: {"on": p + 1}), max_iterations=1000)
    assert (result.status, result.payoffs, result.unique) == ("limit", None, None)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"moves": lambda p: [1]}, r"moves\(0\): it must give a dict"),
        ({"moves": lambda p: {"a": []}}, "not hashable"),
        ({"moves": lambda p: 1 / 0}, r"moves\(0\) raised ZeroDivisionError"),
        ({"player": lambda p: 2}, "no payoff for player 2"),
        ({"player": lambda p: -1}, r"player\(0\): it must give a player's number"),
        ({"player": lambda p: CHANCE}, "no chance function"),
        ({"player": lambda p: CHANCE, "chance": lambda p: {"a": 0.5, "b": 0.4}}, "sum to 9/10"),
        ({"player": lambda p: CHANCE, "chance": lambda p: {"a": 1}}, "with the labels"),
        ({"player": lambda p: CHANCE, "chance": lambda p: {"a": 2, "b": -1}}, "from 0 to 1"),
        ({"payoffs": lambda p: 3}, "a number for each player"),
        ({"payoffs": lambda p: [float("nan"), 0]}, "finite"),
        ({"payoffs": lambda p: [0] * p}, "2 payoffs here, and 1 elsewhere"),
        ({"payoffs": lambda p: [p, p], "constant_sum": True}, "does not add up to 2"),
        ({"player": 0}, "must be a function"),
    ],
)
def test_faulty_rules(change, message):
    rules = {"player": lambda p: 0, "moves": lambda p: {} if p else {"a": 1, "b": 2}, "payoffs": lambda p: [p, 0]}
    with pytest.raises(InputError, match=message):
        solve(TurnBased(0, **rules | change))


def test_tic_tac_toe():
    one = game("tic-tac-toe")
    result = checked(one)
    plain = solve(TurnBased(one.start, one.player, one.moves, one.payoffs))
    assert (result.payoffs, len(result.play), plain.positions) == ([0, 0], 9, 5477)
    assert result.positions < plain.positions / 2
    assert result.best_move("X........") == 4
    assert checked(game("tic-tac-toe", board="xo./.../...")).payoffs == [1, -1]
    for board in ("XX", "OO.......", "XXXOO.O.."):
        with pytest.raises(InputError, match="board"):
            game("tic-tac-toe", board=board)


def test_centipede():
    result = checked(game("centipede", rounds=100))
    assert (result.payoffs, result.play, result.unique) == ([2, 0], [{"player": 0, "move": "take"}], True)
    assert {result.best_move((turn, False)) for turn in range(100)} == {"take"}


@settings(max_examples=300)
@given(st.lists(st.integers(-3, 6) | st.just(Fraction(1, 2)), min_size=1, max_size=10))
def test_interval_cut(values):
    @cache
    def score(kept, mover):
        options = [score(kept[:k] if mover else kept[k:], 1 - mover) for k in range(1, len(kept))]
        return (min if mover else max)(options, default=kept[0])

    one = game("interval-cut", values=values)
    fast, plain = checked(one), solve(TurnBased(one.start, one.player, one.moves, one.payoffs))
    assert (fast.payoffs, fast.first_moves, fast.play) == (plain.payoffs, plain.first_moves, plain.play)
    assert fast.payoffs[0] == score(tuple(values), 0) == checked(one, ties="last").payoffs[0]
    for low, high in itertools.combinations(range(len(values) + 1), 2):
        for position in ((low, high, 0), (low, high, 1)):
            assert fast.payoffs_at(position) == plain.payoffs_at(position)
            assert high - low == 1 or fast.best_move(position) == plain.best_move(position)


def test_interval_cut_at_size():
    assert checked(game("interval-cut", values="2,5,1,4,3")).first_moves == [2]
    assert checked(game("interval-cut", values=np.random.default_rng(0).integers(0, 10**9, 10**6))).first_moves
    mountain = checked(game("interval-cut", values=[0, *range(300_000, 0, -1)]))
    assert (mountain.payoffs[0], len(mountain.play)) == (150_001, 100_000)


CASES = [
    game("centipede"),
    game("tic-tac-toe", board="XO.X.O..."),
    game("interval-cut", values="2,5,1,4,3"),
    as_game((CHANCE, ((0, ((None, (1, 0)), (None, (0, 3)))), (None, (2, 2))))),
    game("pirates", n=5),
]
RECORDS = [(json.loads(solve(one).to_json()), one) for one in CASES]


@pytest.mark.parametrize(("record", "one"), RECORDS)
def test_forgeries(record, one):
    forgeries = [{"game": "x"}, {"payoffs": [7, -7]}, {"payoffs": [*record["payoffs"][:-1], 9]}, {"payoffs": None}]
    if "proposals" in record:
        forgeries += [{"payoffs": [97, 0, 1, 0, 2]}, {"proposals": [[97, 0, 2, 1, 0]]}, {"deaths": 1}, {"play": []}]
    else:
        forgeries += [
            {"play": record["play"][:-1]},
            {"play": [{"player": 0, "move": "fly"}]},
            {"first_moves": [99]},
        ]
    for forgery in forgeries:
        with pytest.raises(CheckError):
            check(record | forgery, one)


def test_a_threat_that_is_not_credible_fails():
    tree = (0, ((None, (1, 2)), (1, ((None, (0, 0)), (None, (2, 1))))))
    record = json.loads(solve(as_game(tree)).to_json())
    record |= {"payoffs": [1, 2], "play": [{"player": 0, "move": 0}], "first_moves": [0]}
    for row in record["evidence"]["payoffs"]:
        row[1] = {0: [1, 2], 1: [0, 0]}.get(row[0][0], row[1])
    with pytest.raises(CheckError, match="player 1 would gain"):
        check(record, as_game(tree))


def test_forged_bounds_fail():
    record, one = copy.deepcopy(RECORDS[1])
    with pytest.raises(CheckError, match="not a best one"):
        check(record | {"first_moves": [2]}, one)
    for row in record["evidence"]["bounds"]:
        row[1] = [0, 0] if row[0] == one.start else row[1]
    with pytest.raises(CheckError, match="does not hold"):
        check(record | {"payoffs": [0, 0]}, one)


@settings(max_examples=300)
@given(st.sampled_from(RECORDS), st.data())
def test_a_mangled_result_never_gives_a_traceback(case, data):
    assert mangled(*case, data) in (bestplay.CheckReport, CheckError, InputError)


@pytest.mark.parametrize(
    ("name", "one"), [("turn-based", CASES[3]), ("turn-based-pruned", CASES[1]), ("pirates", CASES[4])]
)
def test_the_frozen_samples_still_hold(name, one):
    assert check(Path(__file__).parents[1] / "frozen" / f"{name}-1.json", one).confirmed
