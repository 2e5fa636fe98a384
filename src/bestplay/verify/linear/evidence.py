"""Tell the kinds of proof apart in a result's evidence, and check the one that is there."""

from collections.abc import Mapping

from bestplay.impartial.games.rules import Rules
from bestplay.verify.fields import Record, require
from bestplay.verify.linear import automatic, recognised
from bestplay.verify.linear.proof import Proof
from bestplay.verify.report import Findings


def is_proof(evidence: object) -> bool:
    return isinstance(evidence, Mapping) and ("automaton" in evidence or "recognised" in evidence)


def checked_proof(rules: Rules, evidence: Record, misere: bool, findings: Findings) -> Proof:
    """Raises `Undecided` if the proof is past one of the checker's limits."""
    proof: automatic.AutomaticProof | recognised.RecognisedProof
    if "automaton" in evidence:
        require("recognised" not in evidence, "the evidence has two proofs")
        findings.knows_evidence(*automatic.FIELDS)
        proof = automatic.AutomaticProof(evidence["automaton"], misere)
    else:
        require(not misere, "Grundy values prove nothing about misère play")
        findings.knows_evidence(*recognised.FIELDS)
        proof = recognised.RecognisedProof(evidence)
    proof.check(rules, findings)
    return proof
