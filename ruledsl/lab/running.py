"""Plays a run in chunks, on several cores once it is clear that it will take a while."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Executor, Future
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from multiprocessing.connection import Connection, wait
from typing import Any

from attrs import define, frozen

from ruledsl.lab import holders, rows
from ruledsl.lab.measures import Measure, measure
from ruledsl.lab.totals import Pairing, Totals
from ruledsl.lab.trial import Trial

# Short enough for a prompt Ctrl-C and progress bar, and small enough for the processor's cache.
_SECONDS_IN_A_CHUNK = 0.1
_SEATS_IN_A_CHUNK, _CELLS_IN_A_CHUNK = 100_000, 1_000_000
# An executor does not say how many workers it has. This bounds the memory that waiting results take.
_CHUNKS_SUBMITTED = 128
# macOS can fork, but its system libraries do not survive that.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
SECONDS_WORTH_SHARING = 0.2 if START_METHOD == "fork" else 3.0
_UNPICKLING = threading.Lock()


@frozen
class Contrast:
    """Two of a run's trials, by their places in it, and the measures of each that are to be compared."""

    baseline: int
    variant: int
    pairs: tuple[tuple[Measure, Measure], ...]


@frozen
class Outcome:
    """The totals of each trial, and the pairing of each contrast."""

    totals: tuple[Totals, ...]
    pairings: tuple[Pairing, ...]
    # A chunk's lines of CSV. A sum leaves them out.
    rows: str = ""

    @property
    def games(self) -> int:
        return self.totals[0].games

    def __add__(self, later: Outcome) -> Outcome:
        return Outcome(
            tuple(a + b for a, b in zip(self.totals, later.totals, strict=True)),
            tuple(a + b for a, b in zip(self.pairings, later.pairings, strict=True)),
        )


@frozen
class Plan:
    """Every trial plays the same games of one seed."""

    trials: tuple[Trial, ...]
    seed: int
    games: int
    contrasts: tuple[Contrast, ...] = ()
    # Whether the first trial's games are wanted as CSV.
    has_rows: bool = False

    def play(self, first: int, count: int) -> Outcome:
        batches = [trial.play(self.seed, first, count) for trial in self.trials]
        columns = [
            measure(batch, trial.game.players, trial.sides, trial.program.measures)
            for batch, trial in zip(batches, self.trials, strict=True)
        ]
        return Outcome(
            tuple(
                Totals.of(batch, own, first, holders.sums_of(batch, trial.program))
                for batch, own, trial in zip(batches, columns, self.trials, strict=True)
            ),
            tuple(Pairing.of(columns[c.baseline], columns[c.variant], c.pairs) for c in self.contrasts),
            rows.of_batch(batches[0], self.trials[0].program, self.seed, first) if self.has_rows else "",
        )

    def warm_up(self) -> None:
        for trial in self.trials:
            trial.warm_up()

    @property
    def largest_chunk(self) -> int:
        seats = max(trial.game.players for trial in self.trials)
        cells = max(sum(map(len, trial.program.reported)) for trial in self.trials)
        return min(_SEATS_IN_A_CHUNK // seats, _CELLS_IN_A_CHUNK // (cells + 1) + 1)


def run(
    plan: Plan,
    jobs: int | None = None,
    on_progress: Callable[[int], None] = lambda games: None,
    on_rows: Callable[[str], object] = lambda rows: None,
    executor: Executor | None = None,
) -> Outcome:
    """Ctrl-C cuts it short. What comes back is then what a run of that many games would have given."""
    outcome = Outcome((Totals(),) * len(plan.trials), (Pairing(),) * len(plan.contrasts))
    chunks = _submitted(plan, executor) if executor else _chunks(plan, jobs or _cores())
    with suppress(KeyboardInterrupt), closing(chunks):
        for chunk in chunks:
            # The slow part comes first, so that Ctrl-C leaves the rows and the figures with the same games.
            longer = outcome + chunk
            on_rows(chunk.rows)
            outcome = longer
            on_progress(outcome.games)
    return outcome


def can_fork() -> bool:
    """Whether workers can be started from inside someone else's program, with no harm to it and no help from it."""
    is_alone = threading.active_count() == 1 and threading.current_thread() is threading.main_thread()
    return START_METHOD == "fork" and is_alone and not multiprocessing.current_process().daemon


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@define
class _Dealer:
    """Hands out the games in order, in chunks whose size follows the speed of play."""

    left: int
    largest: int
    first: int = 0
    size: int = 1
    seconds_left: float = 0

    def deal(self) -> tuple[int, int]:
        first, count = self.first, min(self.size, self.left)
        self.first, self.left = first + count, self.left - count
        return first, count

    def learn(self, count: int, seconds: float) -> None:
        each = max(seconds, 1e-9) / count
        self.size = max(1, min(int(_SECONDS_IN_A_CHUNK / each), 4 * count, self.largest))
        # The smallest chunks mostly time the overheads.
        is_settled = self.size < 4 * count
        self.seconds_left = each * self.left if is_settled else 0


def _timed(plan: Plan, first: int, count: int) -> tuple[Outcome, float]:
    began = time.perf_counter()
    return plan.play(first, count), time.perf_counter() - began


def _chunks(plan: Plan, jobs: int) -> Generator[Outcome]:
    plan.warm_up()
    dealer = _Dealer(plan.games, plan.largest_chunk)
    while dealer.left and (jobs == 1 or dealer.seconds_left < SECONDS_WORTH_SHARING):
        chunk, seconds = _timed(plan, *dealer.deal())
        dealer.learn(chunk.games, seconds)
        yield chunk
    if dealer.left:
        with _workers(plan, min(jobs, dealer.left)) as workers:
            yield from _shared_out(dealer, workers)


def _submitted(plan: Plan, executor: Executor) -> Generator[Outcome]:
    """Few chunks are out at first, while they are still too small to be worth sending."""
    dealer, pickled, room = _Dealer(plan.games, plan.largest_chunk), pickle.dumps(plan), 1
    waiting: deque[Future[tuple[Outcome, float]]] = deque()
    try:
        while dealer.left or waiting:
            while dealer.left and len(waiting) < room:
                waiting.append(executor.submit(_play_pickled, pickled, *dealer.deal()))
            chunk, seconds = waiting[0].result()
            waiting.popleft()
            dealer.learn(chunk.games, seconds)
            room = min(room + 1, _CHUNKS_SUBMITTED)
            yield chunk
    finally:
        for future in waiting:
            future.cancel()


def _play_pickled(pickled: bytes, first: int, count: int) -> tuple[Outcome, float]:
    with _UNPICKLING:
        plan = _unpickled(pickled)
    return _timed(plan, first, count)


@lru_cache(maxsize=4)
def _unpickled(pickled: bytes) -> Plan:
    """A worker compiles a game once, however many chunks of it come its way."""
    plan: Plan = pickle.loads(pickled)
    plan.warm_up()
    return plan


def _shared_out(dealer: _Dealer, workers: list[Connection]) -> Iterator[Outcome]:
    due, early = dealer.first, {}
    # A second chunk in each queue keeps a worker busy while its first is being added up.
    for worker in workers * 2:
        if dealer.left:
            worker.send(dealer.deal())
    while due < dealer.first:
        ready = wait(workers)
        for worker in (worker for worker in workers if worker in ready):
            try:
                first, reply = worker.recv()
            except (EOFError, ConnectionError):
                raise OSError(0, "A worker process was stopped from outside. Try again with --jobs 1.") from None
            if isinstance(reply, Exception):
                raise reply
            early[first], seconds = reply
            dealer.learn(early[first].games, seconds)
            if dealer.left:
                worker.send(dealer.deal())
        while due in early:
            chunk = early.pop(due)
            due += chunk.games
            yield chunk


@contextmanager
def _workers(plan: Plan, count: int) -> Iterator[list[Connection]]:
    """The standard pools cannot stop a worker in the middle of a chunk, and an endless game is a long chunk."""
    context: Any = multiprocessing.get_context(START_METHOD)
    processes, connections = [], []
    try:
        # Ctrl-C is this process's to handle. Workers inherit ignoring it, even while they start.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            for _ in range(count):
                ours, theirs = context.Pipe()
                process = context.Process(target=_work, args=(plan, theirs), daemon=True)
                process.start()
                theirs.close()
                processes.append(process)
                connections.append(ours)
        finally:
            signal.signal(signal.SIGINT, handler)
        yield connections
    finally:
        for process in processes:
            process.kill()
        for process, connection in zip(processes, connections, strict=True):
            process.join()
            connection.close()


def _work(plan: Plan, connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent
    with suppress(EOFError, ConnectionError):
        while parent.sentinel not in wait([connection, parent.sentinel]):
            first, count = connection.recv()
            try:
                reply: object = _timed(plan, first, count)
            except Exception as error:
                reply = error
            connection.send((first, reply))
