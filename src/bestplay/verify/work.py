"""Limits on the work of a check. What lies past one is left unconfirmed, and is not called false."""


class Undecided(Exception):
    """The checker cannot tell. The message says why, and completes "the proof: ..."."""


class Work:
    """A number of steps that may still be taken, and what to say when they run out."""

    def __init__(self, most: int, excuse: str = "it would take too long") -> None:
        self.left, self._excuse = most, excuse

    def spend(self, steps: int = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise Undecided(self._excuse)
