"""Rules, with their linear moves and automata written out from the known theorems."""

from itertools import combinations, pairwise, permutations

from bestplay import Impartial, Sum
from bestplay.core.game import model_of
from bestplay.impartial.games.game import SequenceModel


def form(count, constant=0, **coefficients):
    """``form(3, -1, x0=1, x2=-1)`` is x0 - x2 - 1."""
    return [coefficients.get(f"x{own}", 0) for own in range(count)] + [constant]


def less(count, smaller, larger, by=1):
    return [">=", form(count, -by, **{f"x{larger}": 1, f"x{smaller}": -1})]


def lowering(heaps, lowered, where=()):
    """A move that lowers each of these heaps to a choice."""
    count = heaps + len(lowered)
    choice = {heap: heaps + place for place, heap in enumerate(lowered)}
    return {
        "choices": len(lowered),
        "where": [*where, *(less(count, choice[heap], heap) for heap in lowered)],
        "to": [[form(count, **{f"x{choice.get(heap, heap)}": 1}) for heap in range(heaps)]],
    }


def automaton(numbers, start, step, output):
    """``step`` takes a state and a digit of each number."""
    states, rows = [start], []
    for state in states:
        following = [step(state, [letter >> own & 1 for own in range(numbers)]) for letter in range(2**numbers)]
        states += [own for own in dict.fromkeys(following) if own not in states]
        rows.append([states.index(own) for own in following])
    return {"next": rows, "output": [int(output(state)) for state in states]}


def proof(heaps, moves, machine, **changes):
    usual = {"version": 1, "heaps": heaps, "form": "tuple" if heaps > 1 else "number", "domain": []}
    usual |= {"moves": moves, "measure": [[1] * heaps], "parts": 1, "nim_heap": False, "cap": 1}
    return {"automaton": usual | machine | changes}


def column_sums(numbers, modulus):
    return automaton(numbers, False, lambda won, digits: won or sum(digits) % modulus != 0, bool)


def heap(n):
    return range(n)


def nim(p):
    return [(*p[:i], x, *p[i + 1 :]) for i in range(len(p)) for x in range(p[i])]


def nim_proof(heaps=3, nim_heap=False):
    moves = [lowering(heaps, [own]) for own in range(heaps)]
    return proof(heaps, moves, column_sums(heaps + nim_heap, 2), nim_heap=nim_heap)


def misere_nim_proof(heaps=3, parts=1):
    def step(state, digits):
        first, odd, large = state
        return False, odd or sum(digits) % 2 == 1, large or (not first and any(digits))

    machine = automaton(heaps * parts, (True, False, False), step, lambda state: state[1] == state[2])
    return proof(heaps, [lowering(heaps, [own]) for own in range(heaps)], machine, parts=parts)


def moore(p):
    yield from nim(p)
    for i, j in combinations(range(len(p)), 2):
        yield from ((*p[:i], x, *p[i + 1 : j], y, *p[j + 1 :]) for x in range(p[i]) for y in range(p[j]))


def moore_proof(heaps=4, by_order=False):
    """With ``by_order`` each move comes once for each order of the heaps, as from a rule that sorts them."""
    moves = []
    for order in permutations(range(heaps)) if by_order else [()]:
        for lowered in (*combinations(range(heaps), 1), *combinations(range(heaps), 2)):
            count = heaps + len(lowered)
            where = [less(count, a, b, by=int(a > b)) for a, b in pairwise(order)]
            moves.append(lowering(heaps, lowered, where))
    return proof(heaps, moves, column_sums(heaps, 3))


def coins(p):
    return [(*p[:i], x, *p[i + 1 :]) for i in range(len(p)) for x in range(p[i - 1] + 1 if i else 0, p[i])]


def coins_proof(count=4, nim_heap=False):
    """Lost when the gaps within the pairs of coins have the XOR 0. The state has a borrow for each pair."""

    def step(state, digits):
        gaps = [digits[2 * pair + 1] - digits[2 * pair] - borrow for pair, borrow in enumerate(state[1])]
        return state[0] or sum([*gaps, *digits[count:]]) % 2 == 1, tuple(int(gap < 0) for gap in gaps)

    machine = automaton(count + nim_heap, (False, (1,) * (count // 2)), step, lambda own: own[0] or any(own[1]))
    moves = [lowering(count, [own], [less(count + 1, own - 1, count)] if own else []) for own in range(count)]
    domain = [less(count, own, own + 1) for own in range(count - 1)]
    return proof(count, moves, machine, domain=domain, nim_heap=nim_heap)


def halving(n):
    """Halve an even heap. From an odd one, take a stone, or set it aside as a heap."""
    if n <= 1:
        return [Sum()] * n
    return [Sum(n - 1, 1), n - 1] if n % 2 else [Sum(n // 2, n // 2)]


def halving_proof():
    """The values are 0, 1, and then 1 for an even heap and 2 for an odd one."""
    even, odd = ([["==", [1, -2, -remainder]], [">=", [0, 1, -1]]] for remainder in (0, 1))
    moves = [
        {"choices": 0, "where": [["==", [1, -1]]], "to": []},
        {"choices": 1, "where": even, "to": [[[0, 1, 0]], [[0, 1, 0]]]},
        {"choices": 1, "where": odd, "to": [[[1, 0, -1]], [[0, 0, 1]]]},
        {"choices": 1, "where": odd, "to": [[[1, 0, -1]]]},
    ]
    machine = {"next": [[1, 2], [1, 3], [2, 4], [3, 3], [4, 4]], "output": [0, 0, 1, 1, 2]}
    return proof(1, moves, machine, cap=None)


def capped_heap_proof(cap):
    """A Nim heap, whose value is its size. A state is the number so far and the next digit's weight."""
    machine = automaton(
        1,
        (0, 1),
        lambda own, digits: (min(own[0] + own[1] * digits[0], cap), min(2 * own[1], cap)),
        lambda own: own[0],
    )
    return proof(1, [lowering(1, [0])], machine, cap=cap)


def take(amounts):
    return lambda n: [n - amount for amount in amounts if amount <= n]


def take_moves(amounts):
    return [{"choices": 0, "where": [[">=", [1, -own]]], "to": [[[1, -own]]]} for own in amounts]


def take_values(amounts, count):
    values = []
    for n in range(count):
        options = {values[n - amount] for amount in amounts if amount <= n}
        values.append(min(set(range(len(options) + 1)) - options))
    return values


def recognised(moves, takes, unequal=False, **beside):
    return {"recognised": {"version": 1, "moves": moves, "takes": takes, "unequal": unequal}, **beside}


def take_proof(amounts, period):
    takes = [[count, [[own, own] for own in amounts]] for count in (0, 1)]
    return recognised(take_moves(amounts), takes, period=period, preperiod=0, table=take_values(amounts, period))


def between(low, high):
    return lambda n: list(range(max(0, n - high), max(0, n - low + 1)))


def between_proof(low, high):
    where = [[">=", [0, 1, -low]], [">=", [0, -1, high]], [">=", [1, -1, 0]]]
    moves = [{"choices": 1, "where": where, "to": [[[1, -1, 0]]]}]
    return recognised(moves, [[0, [[low, high]]], [1, [[low, high]]]], theorem="take from an interval")


def kayles(n):
    return [Sum(left, n - pins - left) for pins in (1, 2) for left in range(n - pins + 1)]


def splits(pins):
    return {"choices": 1, "where": [[">=", [1, -1, -pins]]], "to": [[[0, 1, 0]], [[1, -1, -pins]]]}


def kayles_proof():
    values = []
    for n in range(83):
        options = {values[left] ^ values[right] for left, right in (own.parts for own in kayles(n))}
        values.append(min(set(range(len(options) + 1)) - options))
    takes = [[count, [[1, 2]]] for count in range(3)]
    return recognised([splits(1), splits(2)], takes, period=12, preperiod=71, table=values)


def solved(game, evidence, winner, moves=(), misere=False, **fields):
    """A result of `solve`. ``moves`` has a part, its position and what that becomes."""
    return {
        "format": 1,
        "kind": "impartial",
        "status": "solved",
        "game": model_of(game).fingerprint(),
        "options": {"misere": True} if misere else {},
        "winner": winner,
        "winning_moves": [{"part": part, "from": start, "to": to} for part, start, to in moves],
        "drawing_moves": [],
        "basis": "theorem",
        "evidence": {"whole": evidence} if misere else {"parts": [evidence]},
    } | fields


def tabulated(game, evidence=None, misere=False, **fields):
    """A result of `sequence`."""
    game = game if isinstance(game, Impartial) else Impartial(game)
    return {
        "format": 1,
        "kind": "sequence",
        "status": "solved",
        "game": SequenceModel(*model_of(game).components).fingerprint(),
        "options": {"misere": True} if misere else {},
        "values": None,
        "proved": bool(evidence and evidence.keys() & {"automaton", "recognised"}),
        "evidence": evidence or {},
    } | fields
