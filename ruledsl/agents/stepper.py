"""Rewrites a game so that it waits for an action at each choice, and adds the loop that steps one game after another.

There is one set of slots and lists. Between its steps a game is kept, packed, in a row of an array.
"""

from __future__ import annotations

from attrs import define, evolve, field

from ruledsl.agents.actions import DONE
from ruledsl.agents.coding import Coding
from ruledsl.agents.observations import Pen
from ruledsl.agents.picking import OPEN, TAKEN, Picking
from ruledsl.agents.registers import Code, Ending, Job, Status
from ruledsl.agents.waiting import Waiting
from ruledsl.ir import instructions as ir
from ruledsl.ir.instructions import Label, Operand, Standing
from ruledsl.ir.program import Program, Slot
from ruledsl.lower.builder import between, negated, op
from ruledsl.native.expansion import Expansion
from ruledsl.native.lists import Lists
from ruledsl.native.primitives import ADD_TO_FLOAT, ANY_SLOT, OUTPUT, RATIO, SHIFTED, Poke, Put, Resize
from ruledsl.types import Kind


@define
class Stepper(Expansion):
    waiting: Waiting = field(kw_only=True)
    coding: Coding = field(kw_only=True)
    code: Code = field(init=False)
    _picking: Picking = field(init=False)
    # Kept with a game: the wait that it is at, whether it has had an action, how it has ended, and in a race whose turn
    # it is to be asked, the entry that each option is, and the entries so far.
    _resume: int = field(init=False)
    _has_acted: int = field(init=False)
    _ending: int = field(init=False)
    _entrant: int = field(init=False)
    _entries: int = field(init=False)
    _entered: int = field(init=False)
    _action: int = field(init=False)
    _resumes: list[Label] = field(init=False, factory=list)
    _waits: Label = field(init=False)
    _ends: Label = field(init=False)

    def _assembler(self, program: Program) -> Code:
        return Code(program)

    def _prepare(self) -> None:
        code = self.code
        self._picking = Picking(code, self.coding, self.bots, self._picks, self._wait)
        self._resume, self._has_acted, self._ending, self._entrant, self._action = (
            code.shared_slot() for _ in range(5)
        )
        self._entries, self._entered = code.new_list(), code.new_list()
        self._waits, self._ends = code.new_label(), code.new_label()

    # The game's own code

    def _wait(self) -> Operand:
        self.code.store(self._resume, len(self._resumes))
        self._resumes.append(self.code.new_label())
        self.code.jump(self._waits, self._resumes[-1])
        return ir.Load(self._action)

    def _instruction(self, instruction: ir.Instruction, label: Label) -> None:
        # No strategy plays here, and a choice that may be blind always is, so nothing turns on who knows what.
        is_unused = isinstance(instruction, ir.Ask) and instruction.question not in self.coding.questions
        if not (is_unused or isinstance(instruction, ir.Plain | ir.Tally)):
            super()._instruction(instruction, label)

    def _choose(self, ask: ir.Ask, wait: ir.Wait) -> None:
        code, picking, picks, question = self.code, self._picking, self._picks, self.program.questions[ask.question]
        with code.when(negated(ir.Load(self._asked))):
            code.emit(ir.Clear(wait.picked))
            code.emit(ir.Clear(wait.counts))
        code.increase(self._asked)
        source, seat = code.pin(ask.options), code.pin(ask.seat)
        is_as_listed = question.is_always_blind or question.distinct
        if not is_as_listed:
            picks.arrange(source, seat, bool(question.item and question.item.kind is Kind.CARD), question.several)
        code.emit(ir.Clear(picking.options))
        code.emit(ir.Extend(picking.options, source if is_as_listed else picks.options))
        code.emit(ir.Clear(picking.twins))
        with code.counting(0, 0 if question.test is None else ir.Size(picking.options)) as position:
            code.emit(ir.Append(picking.twins, 0 if is_as_listed else ir.Item(picks.twins, position)))
        code.increase(Slot.STEPS, ir.Size(source))
        picking.ask(
            ask.question, seat, op("max", ask.least, 0), op("min", ask.most, ir.Size(picking.options)), ask.may_pass
        )
        before = code.pin(ir.Size(wait.picked))
        self._add_taken(picking.options, wait.picked)
        code.emit(ir.Append(wait.counts, op("-", ir.Size(wait.picked), before)))

    def _add_taken(self, source: Operand, items: Operand) -> None:
        code, states = self.code, self._picking.states
        with code.counting(0, ir.Size(states)) as position, code.when(op("==", ir.Item(states, position), TAKEN)):
            code.emit(ir.Append(items, ir.Item(source, position)))

    def _race(self, race: ir.Race) -> None:
        """Each entrant is asked in turn, and then the entries arrive in an order that is left to chance."""
        code, picking, row = self.code, self._picking, ir.Load(self._entrant)
        code.emit(ir.Clear(self._entered))
        code.store(self._entrant, 0)
        with code.loop() as asked:
            code.leave_unless(op("<", row, ir.Size(race.entrants)), asked)
            code.emit(ir.Clear(picking.options))
            code.emit(ir.Clear(self._entries))
            with code.counting(0, ir.Size(race.prizes)) as prize:
                entry = code.pin(op("+", op("*", row, ir.Size(race.prizes)), prize))
                with code.when(op("!=", ir.Item(race.standings, entry), Standing.BARRED)):
                    code.emit(ir.Append(picking.options, ir.Item(race.prizes, prize)))
                    code.emit(ir.Append(self._entries, entry))
            picking.ask(race.question, ir.Item(race.entrants, row), 0, ir.Size(picking.options), 1)
            self._add_taken(self._entries, self._entered)
            code.increase(self._entrant)
        Lists(code).shuffle(self._entered, ir.Size(self._entered), self.bots.generator(0))
        code.emit(ir.Clear(race.arrivals))
        code.emit(ir.Extend(race.arrivals, self._entered))
        code.increase(self.bots.waits)

    def _exit(self, exit: ir.Exit) -> None:
        code, routines = self.code, self.program.routines
        match exit:
            case ir.Race():
                if exit.question in self.coding.questions:
                    self._race(exit)
                target = exit.then
            case ir.Call() if exit.routine in self.waiting.calls:
                code.store(routines[exit.routine].return_slot, exit.then)
                target = routines[exit.routine].entry
            case ir.Return() if exit.routine in self.waiting.calls:
                *earlier, last = self.waiting.calls[exit.routine]
                for call in earlier:
                    code.leave_unless(op("!=", ir.Load(routines[exit.routine].return_slot), call.then), call.then)
                target = last.then
            case ir.Halt() if not code.routine:
                code.store(self._ending, int(Ending.FINISHED if exit.result == 1 else Ending.GIVEN_UP))
                target = self._ends
            case _:
                super()._exit(exit)
                return
        self.program.blocks[code.label].exit = ir.Jump(target)

    # The loop around it

    def _begin(self) -> None:
        super()._begin()
        code, at = self.code, self.code.at
        code.routine = 0
        code.label = code.new_label()
        self.program.routines[0] = evolve(self.program.routines[0], entry=code.label)
        row, following, new_game, saving = ir.Load(at.row), code.new_label(), code.new_label(), code.new_label()
        code.leave_unless(op("!=", ir.Load(at.job), int(Job.SAVE)), saving)
        with code.when(op("==", ir.Load(at.job), int(Job.OBSERVE))):
            self._load(row)
            self._observe(ir.Load(at.observer))
            code.stop(Status.DONE)
        code.store(at.is_starting, op("==", ir.Load(at.job), int(Job.START)))
        with code.when(negated(ir.Load(at.is_starting))):
            self._check_actions()
            code.increase(at.steps)
        code.store(at.row, 0)
        code.enter(following)
        code.stop_unless(op("<", row, ir.Load(at.size)), Status.DONE)
        code.poke(at.endings, row, int(Ending.NOT_YET), 1)
        with code.counting(0, self.program.seats) as seat:
            code.poke(at.rewards, op("+", op("*", row, self.program.seats), seat), 0)
        code.leave_unless(negated(ir.Load(at.is_starting)), new_game)
        self._load(row)
        code.store(self._action, code.peek(at.actions, row))
        code.store(self._has_acted, 1)
        dispatching = code.label
        code.label = self._ends
        self._end(new_game)
        code.label = new_game
        self._start_game()
        code.label = dispatching
        for number, label in enumerate(self._resumes):
            code.leave_unless(op("!=", ir.Load(self._resume), number), label)
        code.jump(self._waits, self._waits)
        self._show()
        code.enter(saving)
        code.stop_unless(code.use("save", self._save), Status.FULL)
        code.increase(at.row)
        code.jump(following, code.leave)
        code.close(ir.Return(0))

    def _check_actions(self) -> None:
        """All of them, before any game is touched."""
        code, at, count = self.code, self.code.at, len(self.coding.actions.labels)
        with code.counting(0, ir.Load(at.size)) as row:
            code.store(at.row, row)
            code.stop_unless(between(0, action := code.pin(code.peek(at.actions, row)), count - 1), Status.ILLEGAL)
            code.stop_unless(code.peek(at.masks, op("+", op("*", row, count), action), 1), Status.ILLEGAL)

    def _start_game(self) -> None:
        code, at, row = self.code, self.code.at, ir.Load(self.code.at.row)
        code.store(at.loaded, -1)
        self._load(ir.Load(at.size))
        code.poke(at.began, row, ir.Load(at.steps))
        for slot, draws in ((self.generator, 1), (self.bots.stream, 2)):
            code.store(slot, ir.Binary(OUTPUT, code.peek(at.seeds, row), draws))
        code.invoke(self.prologue)
        code.jump(self.program.start)

    def _end(self, new_game: Label) -> None:
        code, at, picking, row = self.code, self.code.at, self._picking, ir.Load(self.code.at.row)
        code.emit(ir.Clear(picking.states))
        for slot, value in ((picking.seat, 0), (picking.column, -1), (picking.may_end, 1)):
            code.store(slot, value)
        # A game with no choices still takes a step, or there would be no end to them.
        with code.when(negated(ir.Load(self._has_acted))):
            self._wait()
        code.poke(at.endings, row, ir.Load(self._ending), 1)
        with code.when(op("==", ir.Load(self._ending), int(Ending.FINISHED))):
            self._reward(op("*", row, self.program.seats))
        code.store(picking.may_end, 0)
        code.store(self._resume, -1)
        code.leave_unless(ir.Load(at.restarts), self._waits)
        code.increase(at.games)
        code.poke(at.seeds, row, ir.Binary(SHIFTED, ir.Binary(OUTPUT, ir.Load(at.run), ir.Load(at.games)), 16))
        code.jump(new_game)

    def _reward(self, first: Operand) -> None:
        code, at, program, edition = self.code, self.code.at, self.program, self.coding.game.edition
        sign, sides_won = 1 if edition.rules.goal.higher_is_better else -1, code.variable(0)
        with code.when(ir.Load(at.by_score)), code.counting(0, program.seats) as seat:
            code.poke(
                at.rewards,
                op("+", first, seat),
                ir.Binary(RATIO, op("*", ir.Load(op("+", program.scores, seat)), sign), 1),
            )
        with code.when(negated(ir.Load(at.by_score))):
            with code.counting(0, edition.sides) as side:
                has_won = code.variable(0)
                with code.through(program.winners) as winner:
                    code.store(has_won, op("or", ir.Load(has_won), op("==", op("mod", winner, edition.sides), side)))
                code.increase(sides_won, ir.Load(has_won))
            with code.through(program.winners) as winner:
                code.poke(at.rewards, op("+", first, winner), ir.Binary(RATIO, 1, ir.Load(sides_won)))

    # What Python is shown

    def _show(self) -> None:
        code, at, picking, count = self.code, self.code.at, self._picking, len(self.coding.actions.labels)
        code.poke(at.seats, ir.Load(at.row), op("+", ir.Load(picking.seat), 1))
        mask = code.variable(op("+", ir.Load(at.masks), op("*", ir.Load(at.row), count)))
        with code.counting(0, count) as action:
            code.poke(mask, action, 0, 1)
        code.poke(mask, DONE, ir.Load(picking.may_end), 1)
        with (
            code.counting(0, ir.Size(picking.states)) as position,
            code.when(op("==", ir.Item(picking.states, position), OPEN)),
        ):
            code.poke(mask, ir.Item(picking.actions, position), 1, 1)
        self._observe(ir.Load(picking.seat))

    def _observe(self, seat: Operand) -> None:
        code, at, picking, observations = self.code, self.code.at, self._picking, self.coding.observations

        def body(seat: Operand) -> None:
            width = len(observations.names)
            row = code.variable(op("+", ir.Load(at.observations), op("*", ir.Load(at.row), 4 * width)))
            with code.counting(0, width) as column:
                code.poke(row, column, 0, 4)
            pen = Pen(code, seat, lambda column, value: code.add(Poke(ADD_TO_FLOAT, ir.Load(row), column, value)))
            observations.emit(pen)
            with code.when(op("==", seat, ir.Load(picking.seat))):
                pen.mark(0, ir.Load(picking.column))
                with (
                    code.counting(0, ir.Size(picking.states)) as place,
                    code.when(op("==", ir.Item(picking.states, place), TAKEN)),
                ):
                    pen.add(op("+", observations.picked, ir.Item(picking.actions, place)), 1)

        code.use("observe", body, seat)

    # Keeping a game

    @property
    def _kept(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The slots and the lists."""
        own = (self._resume, self._has_acted, self._ending, self._entrant, self._asked, *self._picking.slots)
        chance = (self.generator, *self.code.next_outputs.values(), self.bots.stream, self.bots.waits)
        slots, rows = (*self.waiting.slots, *own, *chance), self.program.rows
        firsts = {first + cell: first for first, count in rows.items() for cell in range(count)}
        for slot in slots:
            self.code.shared.setdefault(slot, firsts.get(slot, slot))
        return slots, (*self.waiting.lists, self._entries, self._entered, *self._picking.lists)

    def _save(self) -> Operand:
        """It gives whether there was room."""
        code, at, (slots, lists) = self.code, self.code.at, self._kept
        needed = code.variable(len(slots) + len(lists))
        with code.counting(0, len(lists)) as index:
            code.increase(needed, ir.Size(code.lookup(lists, index)))
        with code.when(has_room := code.pin(op("<=", ir.Load(needed), ir.Load(at.room)))):
            row = code.variable(op("+", ir.Load(at.kept), op("*", op("*", ir.Load(at.row), ir.Load(at.room)), 8)))
            with code.counting(0, len(slots)) as index:
                code.poke(row, index, ir.Load(ir.Binary(ANY_SLOT, 0, code.lookup(slots, index))))
            cursor = code.variable(len(slots))
            with code.counting(0, len(lists)) as index:
                items = code.pin(code.lookup(lists, index))
                code.poke(row, ir.Load(cursor), size := code.pin(ir.Size(items)))
                with code.counting(0, size) as place:
                    code.poke(row, op("+", op("+", ir.Load(cursor), 1), place), ir.Item(items, place))
                code.increase(cursor, op("+", size, 1))
            code.store(at.loaded, ir.Load(at.row))
        return has_room

    def _load(self, number: Operand) -> None:
        code, at, (slots, lists) = self.code, self.code.at, self._kept

        def body(number: Operand) -> None:
            row = code.variable(op("+", ir.Load(at.kept), op("*", op("*", number, ir.Load(at.room)), 8)))
            with code.counting(0, len(slots)) as index:
                code.store(ir.Binary(ANY_SLOT, 0, code.lookup(slots, index)), code.peek(row, index))
            cursor = code.variable(len(slots))
            with code.counting(0, len(lists)) as index:
                items = code.pin(code.lookup(lists, index))
                code.add(Resize(items, size := code.pin(code.peek(row, ir.Load(cursor)))))
                with code.counting(0, size) as place:
                    code.add(Put(items, place, code.peek(row, op("+", op("+", ir.Load(cursor), 1), place))))
                code.increase(cursor, op("+", size, 1))
            with code.counting(0, len(self.program.piles)) as pile, code.through(pile) as card:
                code.store(op("+", self.places, card), pile)
            code.store(at.loaded, number)

        with code.when(op("!=", ir.Load(at.loaded), number)):
            code.use("load", body, number)
