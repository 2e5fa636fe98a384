"""Time contestants on one job, each in a fresh process, and judge every answer with the same code."""

import multiprocessing
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

#: A slower peer is stopped once it has had this many times the fastest peer's time, or PATIENT_SECONDS.
PATIENCE = 1.5
PATIENT_SECONDS = 5.0
LONGEST_SECONDS = 600.0


@dataclass(frozen=True)
class Row:
    """One line of the summary. ``target`` is the least ratio, or with ``at_most`` the greatest."""

    work: str
    ours: str
    peer: str
    ratio: float
    target: float
    at_most: bool = False

    @property
    def met(self) -> bool:
        return self.ratio <= self.target if self.at_most else self.ratio >= self.target


@dataclass(frozen=True)
class Race:
    """A job for bestplay and its peers.

    ``make(small)`` builds the input, or with ``small`` a tiny one for imports and compilation. A contestant maps
    the input to an answer, and ``judge(input, answer)`` gives that answer's gap. Ours must be within ``gap``, and
    a peer's counts if it is within ``peer_gap``.
    """

    work: str
    target: float
    make: Callable[[bool], Any]
    judge: Callable[[Any, Any], float]
    ours: Callable[[Any], Any]
    peers: dict[str, Callable[[Any], Any]] = field(default_factory=dict)
    gap: float = 1e-9
    peer_gap: float = 1e-6

    def __call__(self) -> list[Row]:
        ours, gap = self._run("bestplay", self.ours, LONGEST_SECONDS)
        if not gap <= self.gap:
            raise SystemExit(f"bestplay did not reach a gap of {self.gap} on {self.work}")
        best, fastest = LONGEST_SECONDS, None
        for name, peer in self.peers.items():
            seconds, gap = self._run(name, peer, min(max(PATIENCE * best, PATIENT_SECONDS), LONGEST_SECONDS))
            if gap <= max(self.gap, self.peer_gap) and seconds < best:
                best, fastest = seconds, name
        if fastest is None:
            print("  no peer gave an answer, so there is no ratio")
            return []
        return [Row(self.work, duration(ours), f"{fastest}, {duration(best)}", best / ours, self.target)]

    def _run(self, name: str, contestant: Callable[[Any], Any], limit: float) -> tuple[float, float]:
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        process = context.Process(target=_contest, args=(self.make, self.judge, contestant, sender))
        process.start()
        sender.close()
        seconds, gap = float("inf"), float("inf")
        try:
            first_call = receiver.recv()
            if isinstance(first_call, str):
                outcome = first_call
            elif receiver.poll(limit):
                receiver.recv()
                seconds, gap = receiver.recv()
                outcome = f"{duration(seconds):>9}  gap {gap:.1e}  (imports and compilation {first_call:.1f} s)"
            else:
                outcome = f"stopped after {duration(limit)}"
        except EOFError:
            outcome = "failed"
        finally:
            process.kill()
            process.join()
        print(f"  {name:<22} {outcome}", flush=True)
        return seconds, gap


def _contest(make: Any, judge: Any, contestant: Any, sender: Any) -> None:
    small, job = make(True), make(False)
    try:
        first_call, _ = timed(contestant, small)
    except ImportError as error:
        sender.send(f"skipped: {error.name} is not installed")
        return
    sender.send(first_call)
    seconds, answer = timed(contestant, job)
    sender.send("finished")
    times = [seconds]
    while sum(times) < 3 and len(times) < 1000:
        times.append(timed(contestant, job)[0])
    sender.send((sorted(times)[(len(times) - 1) // 2], judge(job, answer)))


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.perf_counter()
    answer = function(*arguments)
    return time.perf_counter() - start, answer


def median(function: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    """The median time of as many calls as fill three seconds, and an answer."""
    seconds, answer = timed(function, *arguments)
    times = [seconds]
    while sum(times) < 3 and len(times) < 1000:
        times.append(timed(function, *arguments)[0])
    return sorted(times)[(len(times) - 1) // 2], answer


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function in a fresh process."""
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def peak_bytes() -> int:
    """The most memory that this process has held. Linux only."""
    with open("/proc/self/status") as status:
        return 1024 * next(int(line.split()[1]) for line in status if line.startswith("VmHWM"))


def duration(seconds: float) -> str:
    for unit, size in (("s", 1), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}"
    return f"{seconds * 1e6:.3g} µs"
