"""The slots through which the exploring code's parts, and Python, speak to each other."""

from __future__ import annotations

import struct
from enum import IntEnum

from attrs import define, field, fields

from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand
from ruledsl.ir.program import Slot
from ruledsl.lower.builder import op
from ruledsl.native.jobs import JobAssembler
from ruledsl.native.primitives import ANY_SLOT, PEEKS, Poke

MOST_FEATURES = 6


class Job(IntEnum):
    EXPAND, RUN_ONE, IDENTIFY, UNPACK, REHASH, IMPROVE = range(6)


class Status(IntEnum):
    """Why a job has stopped. A fault leaves it as `FAULT`."""

    FAULT, DONE, PAUSED, FULL, TOO_MANY_WAYS, SECRET = range(6)


class Manner(IntEnum):
    """How a seat answers."""

    AS_A_BOT, EVERY_WAY, AS_SOLVED = range(3)


@define(slots=False)
class Registers:
    job: int
    status: int
    # The position being run, by its number in the store and its place in this traversal; and where a run has led.
    position: int
    done: int
    shape: int
    reached: int
    # How much is in the arrays, and how much there is room for.
    stored: int
    key_words: int
    queued: int
    edges: int
    endings: int
    room_for_positions: int
    room_for_key_words: int
    room_for_edges: int
    room_for_endings: int
    table_mask: int
    # A job pauses once it has done so much work, or come to this place in the traversal.
    work: int
    most_work: int
    last: int
    # Of the run under way: its chance so far, how many forks it has passed, and whether they go at random.
    chance: int
    depth: int
    wanders: int
    is_listed: int
    way: int
    looked_at: int
    traded: int
    moved_unknown: int
    just_shuffled: int
    cursor: int
    # For `improving`.
    side: int
    gain_sign: int
    tangle: int
    tangles: int


class Width(IntEnum):
    BYTE, HALF, WORD = 1, 4, 8


def _array(width: Width, grows_with: str = "", cells: int = 1) -> dict[str, object]:
    return {"width": width, "grows_with": grows_with, "cells": cells}


@define(frozen=True)
class Array:
    """Python owns it, and keeps its address in a slot."""

    slot: int
    width: Width
    grows_with: str
    cells: int

    def __getitem__(self, index: Operand) -> Operand:
        return ir.Binary(PEEKS[self.width], ir.Load(self.slot), index)


@define(slots=False)
class Arrays:
    # The store: packed positions end to end, where each starts, and a hash table of them.
    keys: Array = field(metadata=_array(Width.WORD, "key_words"))
    key_bytes: Array = field(metadata=_array(Width.BYTE))
    key_starts: Array = field(metadata=_array(Width.HALF, "positions"))
    table: Array = field(metadata=_array(Width.WORD))
    old_table: Array = field(metadata=_array(Width.WORD))
    # By a position's number: its place in this traversal from 1, and the latest edge to it.
    marks: Array = field(metadata=_array(Width.HALF, "positions", cells=2))
    # By the same number, once best play is found: the way to take.
    solved: Array = field(metadata=_array(Width.HALF, "positions"))
    # By place in the traversal. `asked` has the question from 1, if a seat is to answer in every way.
    queue: Array = field(metadata=_array(Width.HALF, "positions"))
    starts: Array = field(metadata=_array(Width.HALF, "positions"))
    openers: Array = field(metadata=_array(Width.BYTE, "positions"))
    choosers: Array = field(metadata=_array(Width.BYTE, "positions"))
    asked: Array = field(metadata=_array(Width.HALF, "positions"))
    survey: Array = field(metadata=_array(Width.WORD, "positions", cells=MOST_FEATURES))
    # A row for each finished game: its place, and then its outcome.
    outcomes: Array = field(metadata=_array(Width.WORD, "endings"))
    # By edge. For an answer that is tried in every way, `chances` has the option instead.
    targets: Array = field(metadata=_array(Width.HALF, "edges"))
    chances: Array = field(metadata=_array(Width.WORD, "edges"))
    gains: Array = field(metadata=_array(Width.HALF, "edges"))
    # The answers to the open choice: their options end to end, where each starts, and their chances.
    listed: Array = field(metadata=_array(Width.WORD, "answers"))
    listed_starts: Array = field(metadata=_array(Width.WORD, "answers"))
    weights: Array = field(metadata=_array(Width.WORD, "answers"))
    # For `improving`.
    order: Array = field(metadata=_array(Width.HALF))
    limits: Array = field(metadata=_array(Width.HALF))
    values: Array = field(metadata=_array(Width.WORD))
    best: Array = field(metadata=_array(Width.HALF))


def real(number: float) -> int:
    return int(struct.unpack("q", struct.pack("d", number))[0])


@define
class Code(JobAssembler):
    """An assembler with the registers and arrays to hand."""

    at: Registers = field(init=False)
    arrays: Arrays = field(init=False)
    # Where the main program goes to give up a run, or to draw a card that has been looked at.
    next_run: Label = field(init=False)
    draw_instead: Label = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.at = Registers(*(self.shared_slot() for _ in fields(Registers)))
        self.arrays = Arrays(*(Array(self.shared_slot(), **each.metadata) for each in fields(Arrays)))
        self.next_run, self.draw_instead, self.leave = (self.new_label() for _ in range(3))
        self.status = self.at.status

    def poke(self, array: Array, index: Operand, value: Operand) -> None:
        self.add(Poke(array.width, ir.Load(array.slot), index, value))

    def unsure_unless(self, holds: Operand) -> None:
        """Otherwise the game is left to the explorer that keeps a ledger and shuffles every card."""
        with self.when(op("==", holds, 0)):
            self.store(Slot.UNSURE, 1)
            self.fail_unless(0)

    def post_increase(self, slot: Operand) -> Operand:
        before = self.pin(ir.Load(slot))
        self.increase(slot)
        return before

    def real(self, operator: str, left: Operand, right: Operand) -> Operand:
        return self.pin(ir.Binary(operator, left, right))


def any_slot(number: Operand) -> Operand:
    return ir.Binary(ANY_SLOT, 0, number)


def cell(row: int, index: Operand) -> Operand:
    return ir.Load(op("+", row, index))
