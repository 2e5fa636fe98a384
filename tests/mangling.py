"""Spoil one field of a stored result, and see what its check does."""

import copy

from hypothesis import strategies as st

import bestplay

JUNK = st.sampled_from(
    [
        None,
        True,
        -1,
        0,
        3,
        10**30,
        1.5,
        "x",
        "7",
        [],
        [[]],
        [0],
        [[0, 0]],
        [None, {}],
        {},
        {"theorem": 1},
        {"bytes": 1, "zlib": "?"},
    ]
)


def mangled(record, game, data):
    """The type of what the check gives or raises."""
    place = record = copy.deepcopy(record)
    while True:
        key = data.draw(st.sampled_from(list(place) if isinstance(place, dict) else range(len(place))))
        if not (isinstance(place[key], dict | list) and place[key] and data.draw(st.integers(0, 4))):
            break
        place = place[key]
    place[key] = data.draw(JUNK)
    try:
        return type(bestplay.check(record, game))
    except (bestplay.CheckError, bestplay.InputError) as error:
        return type(error)
