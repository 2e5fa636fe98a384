"""Strategies by information set or by state, as stacked bars."""

import heapq
from itertools import islice
from typing import Any

from bestplay.show.plots.canvas import COLOURS, name_ticks
from bestplay.show.text import label
from bestplay.zerosum.games.markov import MarkovGame
from bestplay.zerosum.result import ZeroSumResult

_SHOWN = 30


def draw_policies(part: Any, result: ZeroSumResult, game: Any) -> tuple[float, float]:
    fields: Any = result.row, result.col, result.values
    markov = isinstance(game, MarkovGame)
    row, col, values = (own[0] for own in fields) if markov and game.horizon else fields
    panels, colours = part.subplots(1, 2 + markov, sharey=markov), dict[Any, str]()
    names = ("Row player", "Column player") if markov else [f"Player {label(name)}" for name in game._tree.players]
    for panel, name, policy in zip(panels, names, (row, col), strict=False):
        early = (
            [game.start, *islice(policy, _SHOWN)]
            if markov
            else heapq.nsmallest(_SHOWN, policy, lambda name: name.count(" "))
        )
        places = list(dict.fromkeys(early))[:_SHOWN] if markov else sorted(early)
        for height, place in enumerate(places):
            left = 0.0
            for move, share in policy[place].items():
                colour = colours.setdefault(move, COLOURS[len(colours) % len(COLOURS)])
                panel.barh(height, share, left=left, color=colour, edgecolor="w")
                if share > 0.12:
                    text = (
                        label(move, int(share * 40))
                        if share < 0.3 or share > 0.995
                        else f"{label(move, int(share * 25))} {share:.2g}"
                    )
                    panel.text(left + share / 2, height, text, ha="center", va="center", fontsize=7, color="w")
                left += share
        name_ticks(panel.yaxis, places, 30)
        rest = f": {len(places)} of {len(policy):,}" * (len(places) < len(policy))
        panel.set(title=name + rest, xlabel="probability", xlim=(0, 1), ylim=(max(len(places), 3) - 0.5, -0.5))
    if markov:
        panels[2].barh(range(len(places)), [values[state] for state in places], color="grey")
        panels[2].set_title("Value" + ", at the first step" * bool(game.horizon))
    return 9, 2.5 + min(max(len(row), len(col)), _SHOWN) / 7
