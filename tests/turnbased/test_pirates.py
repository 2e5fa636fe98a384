"""The pirates: against the engine playing out real votes, against a listing of all proposals, and as published."""

import itertools
import json
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bestplay import CheckError, InputError, TurnBased, check, game, solve


def pirates(each=False, all=False, **parameters):
    one = game("pirates", **parameters)
    result = solve(one, each=each, all=all)
    assert check(json.loads(result.to_json()), one).confirmed
    return result


def splits(coins, crew):
    return [split for split in itertools.product(range(coins + 1), repeat=crew) if sum(split) == coins]


def passes(rules, crew, ayes):
    voters = crew - (not rules["proposer_votes"])
    if "votes" in rules:
        return ayes >= rules["votes"][crew - 1]
    return 2 * ayes > voters if rules["rule"] == "majority" else ayes >= Fraction(rules["rule"]) * voters


@st.composite
def bargains(draw, most, coins, ties=("senior", "junior", "cautious")):
    n = draw(st.integers(1, most))
    votes = st.tuples(*(st.integers(1, crew) for crew in range(1, n + 1))).map(lambda votes: {"votes": list(votes)})
    voting = draw(votes | st.sampled_from(["majority", "1/2", "2/3", "1"]).map(lambda rule: {"rule": rule}))
    switches = {name: draw(st.booleans()) for name in ("proposer_votes", "bloodthirsty")}
    return {"n": n, "coins": draw(st.integers(0, coins)), "ties": draw(st.sampled_from(ties)), **voting, **switches}


def played_out(rules):
    """A position is the proposer, his proposal and the votes. Payoffs rank life, then coins, then deaths."""
    n, first_voter = rules["n"], int(not rules["proposer_votes"])

    def settled(proposer):
        return (proposer, (rules["coins"],), None) if proposer == n - 1 else (proposer, None, ())

    def moves(position):
        proposer, split, votes = position
        if votes is None:
            return {}
        if split is None:
            order = sorted(
                splits(rules["coins"], n - proposer), key=lambda s: s[1:] if rules["ties"] == "senior" else s[:0:-1]
            )
            return {split: (proposer, split, ()) for split in reversed(order)}
        options = {vote: (*votes, vote) for vote in (True, False)}
        if first_voter + len(votes) + 1 < n - proposer:
            return {vote: (proposer, split, cast) for vote, cast in options.items()}
        return {
            vote: (proposer, split, None) if passes(rules, n - proposer, sum(cast)) else settled(proposer + 1)
            for vote, cast in options.items()
        }

    def payoffs(position):
        deaths, split, _ = position
        return [-100] * deaths + [10 * share + deaths * (1 if rules["bloodthirsty"] else -1) for share in split]

    result = solve(
        TurnBased(settled(0), lambda p: p[0] + (0 if p[1] is None else first_voter + len(p[2])), moves, payoffs)
    )
    return [None if payoff == -100 else round(payoff / 10) for payoff in result.payoffs]


@settings(max_examples=150)
@given(bargains(5, 4, ("senior", "junior")))
def test_against_the_engine(rules):
    assert pirates(**rules).payoffs == played_out(rules)


def best_proposals(rules, crew, expected):
    """All that pass and keep the most, found by trying each."""

    def ayes(split):
        keen = [
            fear is None or share > fear - (not rules["bloodthirsty"])
            for share, fear in zip(split[1:], expected, strict=True)
        ]
        return sum(keen) + rules["proposer_votes"]

    passing = [split for split in splits(rules["coins"], crew) if crew == 1 or passes(rules, crew, ayes(split))]
    return [split for split in passing if split[0] == max(other[0] for other in passing)]


@settings(max_examples=150)
@given(bargains(6, 3))
def test_against_every_proposal(rules):
    expected, every, keeps = (), {()}, []
    for crew in range(1, rules["n"] + 1):
        best = best_proposals(rules, crew, expected)
        every = {after for before in every for after in best_proposals(rules, crew, before) or [(None, *before)]}
        keeps.append(best[0][0] if best else None)
        if best:
            proposals, sure = best, tuple(map(min, zip(*best, strict=True)))
            chosen = max(best, key=lambda split: split[::-1] if rules["ties"] == "junior" else split)
            expected = sure if rules["ties"] == "cautious" else chosen
        else:
            expected, chosen, proposals = (None, *expected), (None, *chosen), [(None, *one) for one in proposals]
    result = pirates(all=True, **rules)
    every = set(proposals) if rules["ties"] == "cautious" else every
    assert (tuple(result.payoffs), result.deaths) == (chosen, chosen.count(None))
    assert (set(map(tuple, result.proposals)), result.proposal_count) == (set(proposals), len(proposals))
    assert (set(map(tuple, result.outcomes)), result.unique) == (every, len(every) == 1)
    assert pirates(each=True, **rules).keeps == keeps


@settings(max_examples=150)
@given(bargains(60, 300))
def test_larger_crews_pass_the_plain_check(rules):
    """The checker sorts all prices in each round, where the solver keeps a heap of groups."""
    result, each = pirates(**rules), pirates(each=True, **rules)
    assert each.keeps[-1] == result.payoffs[0]
    assert [result.best_move(crew) == "overboard" for crew in (1, rules["n"])] == [False, each.keeps[-1] is None]


@pytest.mark.parametrize(
    ("parameters", "shares"),
    [
        ({"n": 2}, [None, 100]),
        ({"n": 3}, [100, 0, 0]),
        ({"n": 4}, [98, 0, 1, 1]),
        ({"n": 5}, [97, 0, 1, 2, 0]),
        ({"n": 5, "ties": "junior"}, [97, 0, 1, 0, 2]),
        ({"n": 6, "ties": "cautious"}, [97, 0, 1, 0, 1, 1]),
        ({"n": 2, "rule": "half"}, [100, 0]),
        ({"n": 5, "rule": "half"}, [98, 0, 1, 0, 1]),
        ({"n": 3, "rule": "half", "coins": "10^30"}, [10**30 - 1, 0, 1]),
    ],
)
def test_known_shares(parameters, shares):
    assert pirates(**parameters).payoffs == shares


def test_known_fates():
    keeps = pirates(each=True, n=500, rule="half").keeps
    assert [crew for crew in range(201, 501) if keeps[crew - 1] is not None] == [200 + 2**k for k in range(9)]
    assert pirates(n=500, rule="half").deaths == 44
    assert pirates(each=True, votes="1,1,2,2,3").keeps == [100, 100, 99, 99, 98]
    assert pirates(each=True, votes="1,2,3,4,4").keeps == [100, None, None, None, 100]
    six = pirates(n=6)
    assert (six.payoffs[0], six.proposal_count, six.unique) == (96, 1, False)
    assert pirates(n=300, rule="half", coins=1000).unique
    with pytest.raises(CheckError, match="with 2 aboard"):
        check(solve(game("pirates", n=2), each=True).to_dict() | {"keeps": [100, 0]}, game("pirates", n=2))


@pytest.mark.slow
def test_the_largest_sizes():
    votes = np.random.default_rng(0).integers(1, np.arange(2, 10**6 + 2))
    assert len(pirates(each=True, votes=votes, coins=10**18).keeps) == 10**6
    assert sum(filter(None, pirates(votes=votes[:20_000], coins=10**18).payoffs)) == 10**18


def test_three_juniors_collude():
    result = pirates(n=4, coalition="B,C,D")
    assert result.collusion == pirates(n=4, coalition=[1, 2, 3]).collusion
    assert result.collusion == {
        "members": [1, 2, 3],
        "blocks": True,
        "blocks_any": True,
        "without": 2,
        "binding": 100,
        "deaths": 1,
        "gains": True,
        "split": [33, 34, 33],
        "broken": [None, 100, 0, 0],
        "renege": [1],
        "accept": [2, 3],
    }
    assert result.coalitions == [[1, 2], [1, 3], [2, 3]]
    assert not pirates(n=5, coalition="B,E").collusion["blocks"]


@given(bargains(7, 30), st.data())
def test_a_pirate_alone_is_no_coalition(rules, data):
    member = data.draw(st.integers(0, rules["n"] - 1))
    result = pirates(coalition=member, **rules)
    pact = result.collusion
    assert (pact["binding"], pact["deaths"], pact["gains"]) == (result.payoffs[member] or 0, result.deaths, False)


@settings(max_examples=60)
@given(bargains(5, 4, ("senior",)), st.data())
def test_a_binding_pact_against_every_proposal(rules, data):
    n = rules["n"]
    members = data.draw(st.sets(st.integers(0, n - 1), min_size=1))
    shares = ()

    def worth(outcome, pirate):
        """To the pirate, or to the members who are aboard with him. Outcomes list the most junior last."""
        own = [outcome[other - n] for other in (members if pirate in members else [pirate]) if other > proposer]
        return -math.inf if None in own else sum(own)

    for proposer in reversed(range(n)):
        passing = []
        for split in splits(rules["coins"], n - proposer):
            keen = [
                (pirate in members and proposer in members)
                or worth(split, pirate) > worth(shares, pirate) - (not rules["bloodthirsty"])
                for pirate in range(proposer + 1, n)
            ]
            if proposer == n - 1 or passes(rules, n - proposer, sum(keen) + rules["proposer_votes"]):
                passing.append(split)
        shares = max(passing) if passing else (None, *shares)
    pact = pirates(coalition=members, **rules).collusion
    assert (pact["binding"], pact["deaths"]) == (sum(shares[pirate] or 0 for pirate in members), shares.count(None))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"n": 0}, "n must be a whole number from 1"),
        ({}, "needs n="),
        ({"n": 3, "coins": -1}, "coins must be"),
        ({"votes": "1,3,2"}, "entry 2 of votes asks for 3 votes from a crew of 2"),
        ({"n": 4, "votes": "1,2"}, "has 2"),
        ({"votes": "1", "rule": "half"}, "not both"),
        ({"n": 3, "rule": "3/2"}, "rule must be"),
        ({"n": 3, "ties": "senor"}, "Did you mean senior"),
        ({"n": 3, "coalition": "B,D"}, "from 0 to 2"),
        ({"n": 3, "coalition": "1,1"}, "each once"),
        ({"n": 10**6}, "each gives what the proposer keeps"),
    ],
)
def test_bad_parameters(parameters, message):
    with pytest.raises(InputError, match=message):
        solve(game("pirates", **parameters))


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("n=5", "A buys C for 1 (who would get 0), D for 2 (who would get 1). He keeps 97."),
        ("n=2", "A must win 1 vote, and that would cost 101. He dies."),
        ("n=4 coalition=B,C,D", "B breaks it in the end, and takes 100"),
        ("n=5 coalition=B,E", "cannot block"),
        ("n=500 rule=half", "The first 44 pirates go overboard"),
        ("n=6 --all", "There are 2 outcomes"),
        ("n=3 --each", "1\t100\n2\tdies\n3\t100\n"),
        ("n=1 coins=0", "Nobody dies"),
        ("votes=1,2,3 proposer_votes=false ties=cautious bloodthirsty=false", "not that many votes"),
    ],
)
def test_the_explanation(words, shown, run):
    assert shown in run("solve", "pirates", *words.split()).stdout
