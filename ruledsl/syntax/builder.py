"""Turns one parsed line into syntax nodes, asking its reader for the lines indented under it."""

from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

import lark
from attrs import frozen

from ruledsl import limits
from ruledsl.codes import Code
from ruledsl.diagnostics import Diagnostic, RulesError, Span
from ruledsl.english import printable
from ruledsl.syntax import tree
from ruledsl.syntax.grammar import Parsed, Start
from ruledsl.syntax.scanner import Token
from ruledsl.syntax.tails import Tail
from ruledsl.types import Goal, Holder
from ruledsl.verbs import Action, Cueing


class Reader(Protocol):
    """What a line needs from the file around it."""

    def indented(self, start: Start, needed: bool = True) -> tuple[Any, ...]: ...
    def body(self, inline: tree.Statement | None) -> tree.Block: ...
    def table(self) -> tuple[tuple[tree.Column, ...], tuple[tree.Row, ...]]: ...
    def template(self, token: Token) -> tree.Template: ...


_PHRASES = (
    *("ordered", "tally", "extreme", "placing", "side", "way", "manner", "period", "asks", "chance", "colon"),
    *("or_op", "and_op", "compare_op", "sum_op", "product_op"),
)
_SEQUENCES = ("values", "traits", "some_traits", "parameters", "heading", "cell")
_STEPS = (
    *(Cueing.GIVEN_PLAYERS, Cueing.GIVEN_HOLDS, Cueing.GIVEN_TOP, Cueing.EXPECT, Cueing.EXPECT_HOLDS),
    *(Cueing.ANSWERS, Cueing.PASSES, Cueing.REFUSED, Cueing.REFUSED_PASS),
    *(Cueing.EXPECT_ANSWER, Cueing.EXPECT_PASS),
)


def _action(verb: Action, span: Span, *operands: tree.Value | None) -> tree.Action:
    return tree.Action(span, verb, operands)


def _step(verb: Cueing, span: Span, subject: tree.Value, values: tuple[tree.Value, ...] = ()) -> tree.Step:
    return tree.Step(span, verb, subject, values)


def _title(
    kind: tree.FileKind, reader: Reader, span: Span, title: tree.Text, base: tree.Text | None = None
) -> tree.Title:
    description = tuple(line for line in reader.indented("prose", needed=False) if isinstance(line, str))
    return tree.Title(span, kind, title, base, description)


def _strategy(reader: Reader, span: Span, name: tree.Name, description: tree.Text | None) -> tree.Strategy:
    ratings = tuple(line for line in reader.indented("rating") if isinstance(line, tree.Rating))
    return tree.Strategy(span, name, description, ratings)


def _play(reader: Reader, span: Span, stretch: tuple[str, int], bots: tree.Bots | None, colon: str | None) -> tree.Play:
    return tree.Play(span, *stretch, bots, reader.indented("scripted") if colon else ())


# Each takes the span, then the grammar rule's children in order.
_NODES: dict[str, Callable[..., object]] = {
    **{verb: partial(_action, verb) for verb in Action},
    **{verb: partial(_step, verb) for verb in _STEPS},
    **dict.fromkeys(_PHRASES, lambda _, *words: " ".join(words)),
    **dict.fromkeys(_SEQUENCES, lambda _, *items: items),
    "include": tree.Include,
    "players": tree.Players,
    "option": tree.Option,
    "use": tree.Use,
    "words": lambda span, name, ordered, members: tree.Words(span, name, bool(ordered), members),
    "die": tree.Die,
    "holder": lambda _, *words: Holder(" ".join(words)),
    "winner": lambda _, *words: Goal(" ".join(words)),
    "counter": tree.Counter,
    "pile": lambda span, holder, name, keys, traits: tree.Pile(span, holder, name, keys, None, traits),
    "piles": lambda span, holder, name, *rest: tree.Pile(span, holder, name, None, *rest),
    "other_counter": lambda span, placing, name, start, traits: tree.Replacement(
        span, placing, name, start, None, traits
    ),
    "other_pile": lambda span, placing, name, traits: tree.Replacement(span, placing, name, None, None, traits),
    "other_piles": lambda span, placing, name, *rest: tree.Replacement(span, placing, name, None, *rest),
    "shows": tree.Shows,
    "measure": tree.Measure,
    "sorting": lambda span, key: tree.Trait(span, "sorted by", sorted_by=key),
    "sheet": tree.Sheet,
    "change_cards": tree.ChangeCards,
    "quality": lambda span, *words: tree.Trait(span, " ".join(words)),
    "across": lambda span, number: tree.Trait(span, "across", number.value),
    "remove_cards": tree.RemoveCards,
    "setup": tree.Setup,
    "turn": tree.Turn,
    "rule": lambda span, name, parameters, body: tree.Routine(span, True, name, parameters or (), body),
    "define": lambda span, name, parameters, body: tree.Routine(span, False, name, parameters or (), body),
    "formula": lambda _, value: (tree.Evaluate(value.span, value),),
    "ending": tree.Ending,
    "ending_after": lambda span, count, body: tree.Ending(span, tree.TurnsEach(count.span, count), body),
    "score": tree.Score,
    "tie_break": tree.TieBreak,
    "rounds": tree.Rounds,
    "hook": tree.Hook,
    "hook_after": lambda span, placing, name, count, body: tree.Hook(
        span, placing, name, None, tree.TurnsEach(count.span, count), None, body
    ),
    "rating": tree.Rating,
    "prose": lambda _, text: text.text,
    "passage": tree.Passage,
    "column": tree.Column,
    "row": lambda span, *cells: tree.Row(span, cells),
    "let": tree.Let,
    "move": tree.Move,
    "roll": lambda span, count, die, name: tree.Roll(span, count, die, name, None),
    "roll_into": lambda span, count, die, into: tree.Roll(span, count, die, None, into),
    "say": tree.Say,
    "evaluate": tree.Evaluate,
    "if_arm": lambda span, *arm: tree.Cases(span, "if", (tree.Arm(span, *arm),), None),
    "when_arm": lambda span, *arm: tree.Cases(span, "when", (tree.Arm(span, *arm),), None),
    "otherwise_if": lambda span, condition, body: Tail(span, "otherwise if", condition, None, body),
    "otherwise": lambda span, label, body: Tail(span, "otherwise", None, label, body),
    "foul": lambda span, body: Tail(span, "foul", None, None, body),
    "for_each": tree.For,
    "while_loop": tree.While,
    "repeat": tree.Repeat,
    "acting_as": tree.ActingAs,
    "in_turn": tree.InTurn,
    "quietly": tree.Quietly,
    "pass_each": tree.PassEach,
    "bots": tree.Bots,
    "amount": tree.Amount,
    "choice": lambda span, who, manner, asks, *rest: tree.Choice(span, who, manner or "", asks != "chooses", *rest),
    "offer": lambda span, who, manner, *rest: tree.Offer(span, who, manner or "", *rest),
    "together": tree.Together,
    "race": tree.Race,
    "given_chance": lambda span, kind, values: tree.Step(span, Cueing(f"given_{kind}"), None, values),
    "stretch": lambda _, *parts: (str(parts[-1]).removesuffix("s"), getattr(parts[0], "value", 1)),
    "arrival": tree.Arrival,
    "arrivals": lambda span, *arrivals: tree.Arrivals(span, tuple(filter(None, arrivals)), refused=False),
    "refused_arrival": lambda span, arrival: tree.Arrivals(span, (arrival,), refused=True),
    "conditional": tree.Conditional,
    "where": tree.Where,
    "by": tree.By,
    "then": lambda span, *parts: tree.Then(span, parts),
    "span": tree.Range,
    "binary": tree.Binary,
    "negate": tree.Not,
    "minus": tree.Minus,
    "field": tree.Field,
    "index": tree.Index,
    "call": lambda span, name, arguments: tree.Call(span, name, arguments or ()),
    "listing": tree.Listing,
    "each": tree.Each,
    "as_usual": tree.AsUsual,
    "name": tree.Name,
}
# These take the reader first, because the lines indented under them are theirs.
_BLOCKS: dict[str, Callable[..., object]] = {
    "game": partial(_title, "game"),
    "house_rule": partial(_title, "house rule"),
    "library": partial(_title, "library"),
    "body": lambda reader, _, inline: reader.body(inline),
    "cards": lambda reader, *parts: tree.Cards(*parts, *reader.table()),
    "strategy": _strategy,
    "example": lambda reader, span, title: tree.Example(span, title, reader.indented("step")),
    "play": _play,
}
_LEAVES: dict[str, Callable[[Reader, Token], object]] = {
    "number": lambda _, token: tree.Number(token.span, token.number, token.currency),
    "text": lambda _, token: tree.Text(token.span, tidy(token.text)),
    "template": lambda reader, token: reader.template(token),
}
BUILT_RULES = frozenset({*_NODES, *_BLOCKS, *_LEAVES})


def tidy(text: str) -> str:
    """Text as it will be shown: what an editor curled is straight again, and nothing steers a terminal."""
    return printable(text.translate({0x2018: "'", 0x2019: "'", 0xA0: " ", 0x202F: " ", 0x09: " "}))


@frozen
class Builder:
    tokens: list[Token]
    reader: Reader

    def build(self, parsed: Parsed | lark.Token | None, depth: int = 0) -> Any:
        if not isinstance(parsed, lark.Tree):
            return parsed and parsed.value
        if parsed.meta.empty:
            return ()
        rule, first, last = str(parsed.data), self.tokens[parsed.meta.start_pos], self.tokens[parsed.meta.end_pos - 1]
        span = first.span if last is first else first.span.through(last.span)
        if depth > limits.VALUE_DEPTH:
            message = f"This line has more than {limits.VALUE_DEPTH} things one inside another."
            raise RulesError(
                Diagnostic(span, message, "Give its parts names with `let` or `define`.", code=Code.OVER_LIMIT)
            )
        if rule in _LEAVES:
            return _LEAVES[rule](self.reader, first)
        children = [self.build(child, depth + 1) for child in parsed.children]
        return _BLOCKS[rule](self.reader, span, *children) if rule in _BLOCKS else _NODES[rule](span, *children)
