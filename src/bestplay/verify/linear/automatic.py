"""Check a proof by automaton: that the automaton gives the value of every position of a domain."""

from bestplay.core.errors import CheckError, brief
from bestplay.impartial.games.rules import Rules
from bestplay.verify.fields import entries, field, require
from bestplay.verify.linear.agreement import compare
from bestplay.verify.linear.automata import MOST_STATES, Automaton, letter_at
from bestplay.verify.linear.forms import read_conditions, read_integer, read_integers, read_moves, require_version
from bestplay.verify.linear.induction import Induction, require_closure, require_termination, sum_of
from bestplay.verify.linear.points import Point
from bestplay.verify.linear.presburger import Presburger
from bestplay.verify.linear.proof import Proof
from bestplay.verify.linear.relation import Relation
from bestplay.verify.report import Findings
from bestplay.verify.work import Undecided

FIELDS = (
    *("automaton", "version", "heaps", "form", "domain", "moves", "choices", "where", "to"),
    *("measure", "parts", "nim_heap", "cap", "next", "output"),
)

MOST_NUMBERS = 7  # that the automaton reads
MOST_SUMS = 16  # in the measure
MOST_CONDITIONS = 100  # of the domain


class AutomaticProof(Proof):
    """Making one reads the evidence, and `check` tells whether it is true."""

    def __init__(self, stored: object, misere: bool) -> None:
        require_version(stored)
        heaps = read_integer(field(stored, "heaps", "the proof"), "the proof's number of heaps", 1)
        self.copies = read_integer(field(stored, "parts", "the proof"), "the proof's number of parts", 1)
        self.misere, self._nim_heap = misere, field(stored, "nim_heap", "the proof")
        require(isinstance(self._nim_heap, bool), "'nim_heap' of the proof must be true or false")
        count = self.copies * heaps + self._nim_heap
        if count > MOST_NUMBERS:
            raise Undecided(f"its automaton reads more than {MOST_NUMBERS} numbers")
        self.relation = _read_relation(stored, heaps)
        measure = entries(stored, "measure", "the proof")
        if len(measure) > MOST_SUMS:
            raise Undecided(f"its measure has more than {MOST_SUMS} sums")
        self._measure = [read_integers(weights, heaps, "a row of the measure", 0) for weights in measure]
        cap = field(stored, "cap", "the proof")
        self._output_cap = None if cap is None else read_integer(cap, "the proof's cap", 1)
        self.cap = None if self._nim_heap else self._output_cap
        self._automaton = _read_automaton(stored, count)
        self._require_a_sound_kind()

    def _require_a_sound_kind(self) -> None:
        parts = {len(move.to) for move in self.relation.moves}
        require(not (self.misere and self._nim_heap), "a Nim heap proves nothing about misère play")
        if self.misere or self._nim_heap or self.copies > 1:
            what = "a proof about misère play or about a sum"
            require(self._output_cap == 1, f"{what} must have the cap 1")
            require(parts <= {1}, f"in {what}, each move must leave exactly one part")
        require(self._output_cap is None or parts <= {0, 1}, "values with a cap do not settle a move to a sum")

    def check(self, rules: Rules, findings: Findings) -> None:
        logic = Presburger()
        require_closure(self.relation, logic)
        require_termination(self.relation, self._measure, logic)
        induction = Induction(sum_of(self.relation, self.copies, self._nim_heap), self._automaton, logic)
        if self.misere:
            induction.require_misere()
        else:
            induction.require_mex(self._output_cap)
        compare(rules, self.relation, findings)
        what = {None: "Grundy value", 1: "winner"}.get(self.cap, f"Grundy value, up to {self.cap},")
        findings.confirm(
            f"by induction over the proof's moves, which stay in its domain and always end, its automaton gives "
            f"the {what} of every position there"
        )

    def output(self, heaps: Point) -> int:
        return self._losing_nim_heap(heaps) if self._nim_heap else self._automaton.run(heaps)

    def _losing_nim_heap(self, heaps: Point) -> int:
        """There is at most one, so of the low digits that lead to the same state, any will do."""
        rows, outputs, digits = self._automaton.next, self._automaton.output, max(heaps).bit_length()
        nim_heaps, met = {0: 0}, set[int]()  # by the state that they lead to
        for place in range(digits + len(rows) + 1):
            if place >= digits:  # only zeros are left of the heaps, so a state need not be tried twice
                nim_heaps = {state: nim_heap for state, nim_heap in nim_heaps.items() if state not in met}
                met.update(nim_heaps)
                for state, nim_heap in nim_heaps.items():
                    if not outputs[state]:
                        return nim_heap
            letter = letter_at(heaps, place)
            nim_heaps = {
                rows[state][letter + (digit << len(heaps))]: nim_heap + (digit << place)
                for state, nim_heap in nim_heaps.items()
                for digit in (0, 1)
            }
        raise CheckError(f"by the automaton, the heaps {brief(heaps)} have no finite Grundy value")


def _read_relation(stored: object, heaps: int) -> Relation:
    form = field(stored, "form", "the proof")
    require(
        form == "tuple" or (form == "number" and heaps == 1),
        f"the proof's form must be 'tuple', or for one heap 'number', not {brief(form)}",
    )
    domain = read_conditions(field(stored, "domain", "the proof"), heaps, "the proof's domain")
    if len(domain) > MOST_CONDITIONS:
        raise Undecided(f"its domain has more than {MOST_CONDITIONS} conditions")
    return Relation(heaps, form == "number", domain, read_moves(stored, heaps))


def _read_automaton(stored: object, count: int) -> Automaton:
    states = entries(stored, "next", "the proof")
    require(states, "the automaton has no state")
    if len(states) > MOST_STATES:
        raise Undecided(f"its automaton has more than {MOST_STATES:,} states")
    rows = [read_integers(row, 2**count, "a state's transitions", 0) for row in states]
    outputs = read_integers(field(stored, "output", "the proof"), len(rows), "the automaton's outputs")
    for state, row in enumerate(rows):
        require(max(row) < len(rows), f"state {state} of the automaton leads to a state that it does not have")
        require(outputs[row[0]] == outputs[state], f"the output of state {state} changes on a leading zero")
    return Automaton(rows, outputs)
