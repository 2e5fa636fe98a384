"""Two small games of poker."""

from fractions import Fraction
from typing import Any, NamedTuple

from bestplay.catalog.entry import CatalogEntry
from bestplay.core.tree import CHANCE
from bestplay.zerosum.games.tree import TreeGame

_RANKS = "JQK"


class _Deal(NamedTuple):
    """The players' cards and the board's, what each has put in, this round's moves, and the rounds before."""

    cards: str = ""
    stakes: tuple[int, int] = (1, 1)
    said: tuple[str, ...] = ()
    rounds: int = 0


def _poker(copies: int, bets: tuple[int, ...], most_bets: int) -> TreeGame:
    """A round of betting for each size of bet. A card is turned up before the second."""

    def closed(deal: _Deal) -> bool:
        return deal.said[-1:] == ("call",) or deal.said == ("check", "check")

    def player(deal: _Deal) -> Any:
        return CHANCE if len(deal.cards) < 2 or closed(deal) else len(deal.said) % 2

    def chance(deal: _Deal) -> dict[str, Fraction]:
        left = {rank: copies - deal.cards.count(rank) for rank in _RANKS}
        return {rank: Fraction(count, sum(left.values())) for rank, count in left.items() if count}

    def moves(deal: _Deal) -> dict[str, _Deal]:
        if "fold" in deal.said or (closed(deal) and deal.rounds + 1 == len(bets)):
            return {}
        if player(deal) == CHANCE:
            return {
                rank: _Deal(deal.cards + rank, deal.stakes, (), deal.rounds + closed(deal)) for rank in chance(deal)
            }
        own, top, made = player(deal), max(deal.stakes), sum(word in ("bet", "raise") for word in deal.said)
        stakes = {"fold": deal.stakes[own], "call": top} if made else {"check": top}
        stakes |= {"raise" if made else "bet": top + bets[deal.rounds]} if made < most_bets else {}
        return {
            word: deal._replace(
                said=(*deal.said, word), stakes=(deal.stakes[0], stake) if own else (stake, deal.stakes[1])
            )
            for word, stake in stakes.items()
        }

    def payoffs(deal: _Deal) -> tuple[int, int]:
        first, second = ((card == deal.cards[2:], _RANKS.index(card)) for card in deal.cards[:2])
        sign = (1, -1)[len(deal.said) % 2] if "fold" in deal.said else (first > second) - (first < second)
        return sign * min(deal.stakes), -sign * min(deal.stakes)

    def observe(deal: _Deal, player: int) -> str | None:
        if deal.said:
            return deal.said[-1] if len(deal.said) % 2 == player else None  # a player knows his own moves anyway
        return deal.cards[-1] if len(deal.cards) in (player + 1, 3) else None

    return TreeGame(_Deal(), player, moves, payoffs, chance, observe=observe)


ENTRIES = (
    CatalogEntry(
        "kuhn-poker",
        "zero-sum",
        "poker with three cards and one bet",
        "Each player antes 1 and gets one of a jack, a queen and a king. There is one round with at most one "
        "bet, of 1. An information set is a player's card and the moves so far.",
        (),
        "",
        lambda: _poker(1, (1,), 1),
    ),
    CatalogEntry(
        "leduc-poker",
        "zero-sum",
        "poker with six cards and two rounds",
        "The deck has two each of jacks, queens and kings. Each player antes 1 and gets a card. A round of "
        "betting with a bet and a raise of 2 follows, then a card on the board, and a round with 4. A pair with "
        "the board wins, and otherwise the higher card. Suits are not told apart.",
        (),
        "",
        lambda: _poker(2, (2, 4), 2),
    ),
)
