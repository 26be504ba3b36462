"""Looks up a name, or what follows a dot."""

import re
from collections.abc import Collection, Iterator

from ruledsl import bundled, types
from ruledsl.check import keys, model
from ruledsl.check.calls import how_to_call, invoke, score_of
from ruledsl.check.kinds import Field, Name, Op, Stage
from ruledsl.check.scope import Item, Scope, World, shown, unknown
from ruledsl.check.spelling import Advice, guess, write
from ruledsl.codes import Code
from ruledsl.compose.hooks import Version
from ruledsl.diagnostics import Edit, Span
from ruledsl.english import quoted
from ruledsl.syntax import tree
from ruledsl.types import Holder, Kind, Type

_FOR_A_CARD = "`{}` is about one card. For what a player would score now, put `score` in its place."
_CONSTANTS = {
    "yes": (types.YES_NO, 1),
    "no": (types.YES_NO, 0),
    "nobody": (types.NOBODY, types.ABSENT_VALUE),
    "none": (types.ABSENT, types.ABSENT_VALUE),
}
# A team is its number.
_HOLDERS = {Kind.PLAYER: Holder.PLAYER, Kind.NUMBER: Holder.TEAM, Kind.CARD: Holder.CARD}
_NUMERALS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_HABITS = {
    **{"true": "yes", "false": "no", "on": "yes", "me": "player", "you": "player"},
    **dict.fromkeys(("null", "nil", "nothing"), "none"),
    **dict.fromkeys(("others", "opponents", "rivals"), "player.others"),
}
_HOW_MANY_TEAMS = "Say how many teams there are: `players 4, in 2 teams`."
# What people put after a dot, and the function that does it.
_FUNCTIONS_MEANT = {name: name for name in ("count", "sum", "min", "max", "highest", "lowest", "first", "last")} | {
    "length": "count",
    "total": "sum",
}


def resolve(scope: Scope, name: tree.Name, compared_with: model.Term | None) -> model.Term:
    text, span = name.text, name.span
    if text == "it" and scope.items:
        for outer in scope.items[-2:-1]:
            outer.hidden_by = outer.hidden_by or (scope.items[-1], span)
        return _read(scope.items[-1], span)
    for item in reversed(scope.items):
        if _has_field(scope, item.variable.type, text) and not _gives_way(scope, item.variable.type, text):
            if other := _other_meaning(scope, name):
                message = f"`{text}` could be each {item.variable.type.kind.value}'s own, or the `{text}` of {other}."
                return scope.error(
                    span, message, f"Write `it.{text}` for the first, and rename the second.", code=Code.AMBIGUOUS_NAME
                )
            return field_of(scope, _read(item, span), name, span)
    if variable := scope.local(text):
        return model.Read(span, variable.type, variable)
    return _global(scope, name) or _unknown_name(scope, name, compared_with)


def _gives_way(scope: Scope, type: Type, name: str) -> bool:
    world = scope.world
    is_new = any(field.value == name and each.gives_way for field, each in world.built_ins.fields.items())
    return is_new and name not in _own_fields(scope, type) and bool(scope.local(name) or name in world.spans)


def _read(item: Item, span: Span) -> model.Term:
    item.is_used = True
    return model.Read(span, item.variable.type, item.variable)


def _other_meaning(scope: Scope, name: tree.Name) -> str:
    book, variable = scope.world.book, scope.local(name.text)
    declared = variable.span if variable else scope.world.spans.get(name.text)
    if declared and book.layer(declared.source) <= book.layer(name.span.source):
        return declared.place_from(name.span)
    return ""


def _global(scope: Scope, name: tree.Name) -> model.Term | None:
    world, text, span = scope.world, name.text, name.span
    if text in _CONSTANTS:
        return model.Constant(span, *_CONSTANTS[text])
    match world.names.get(text):
        case model.Option() as option:
            return model.Setting(span, option.type, option)
        case model.Holding() as holding:
            return keys.held(span, holding, None)
        case model.Die() as die:
            return model.Constant(span, Type(Kind.DIE, die=die.name), die.number)
        case Version() as definition if not (text in world.words and _is_being_worked_out(world, definition)):
            return invoke(scope, definition, (), span)
    if text in world.words:
        value, type = world.words.literal(text)
        return model.Constant(span, type, value)
    if members := world.words.literals(name):
        item = members[0][1]
        for _, type in members:
            item = types.join(item, type) or item
        constants = tuple(model.Constant(span, item, value) for value, _ in members)
        return model.Operation(span, types.list_of(item), Op.LIST, constants)
    if (built_in := _built_in_names(scope).get(text)) is None:
        return None
    world.read.add(built_in)
    if built_in is Name.PLAYER:
        scope.use_player(span)
    return model.BuiltIn(span, world.built_ins.names[built_in].type, built_in)


def _is_being_worked_out(world: World, definition: Version) -> bool:
    """It cannot use itself, so its name must mean something else."""
    return any(version.name == definition.name for version in world.calling)


def _built_in_names(scope: Scope) -> dict[str, Name]:
    names = scope.world.built_ins.names
    usable = (name for name in names if scope.after_the_end or not names[name].only_after_the_end)
    return {name.value: name for name in usable if name is not Name.TEAMS or scope.world.has_teams}


def _unknown_name(scope: Scope, name: tree.Name, compared_with: model.Term | None) -> model.Term:
    world, text, span = scope.world, name.text, name.span
    if any(item.variable.type.kind is Kind.UNKNOWN for item in scope.items):
        return unknown(span)
    if variable := scope.yielding.get(text):
        return model.Read(span, variable.type, variable)
    if rule := world.book.rules.get(text):
        if rule.parameters:
            hint = how_to_call(scope, rule, span)
            if scope.items and len(rule.parameters) == 1:
                is_misfit = scope.items[-1].variable.type.kind is Kind.PLAYER and _is_for_a_card(rule)
                hint = _FOR_A_CARD.format(text) if is_misfit else f"Write it as `{text}(it)`."
            return scope.error(span, f"`{text}` needs to be told what to work on.", hint, code=Code.WRONG_ARGUMENTS)
        if rule.acts:
            return scope.error(
                span,
                f"`{text}` is a rule: it acts, and has no value.",
                "Put it on a line of its own.",
                code=Code.NO_VALUE,
            )
    if world.book.is_doubtful(text):
        return unknown(span)
    if _has_field(scope, types.PLAYER, text):
        return scope.error(
            span, f"Whose `{text}`? Each player has their own.", f"Write `player.{text}`.", code=Code.AMBIGUOUS_NAME
        )
    if text in world.held_by[Holder.TEAM]:
        hint = f"Write `player.team.{text}`."
        return scope.error(span, f"Whose `{text}`? Each team has its own.", hint, code=Code.AMBIGUOUS_NAME)
    if _has_field(scope, types.CARD, text) and text != Field.PILE.value:
        hint = f"Name the card, as in `card.{text}`."
        if scope.items and scope.items[-1].variable.type.is_collection:
            hint = f"For a total of each one's cards, put it in `sum`, as in `players by sum({{hand}} by {text})`."
        return scope.error(span, f"Which card's `{text}`?", world.in_own_names(hint), code=Code.AMBIGUOUS_NAME)
    if text == "it":
        return scope.error(
            span,
            "`it` means something only after `where` or `by`.",
            "Name the thing that you mean.",
            code=Code.MISPLACED,
        )
    if text == scope.unnamed_item and scope.items:
        message = f"`{text}` is not named until the list has been made."
        hint = "Write `it` here, or put this condition in an `if` under the `for`."
        return scope.error(span, message, hint, code=Code.NOT_KNOWN_YET)
    if text in scope.out_of_reach:
        message = f"`{text}` is known only inside the block that names it, at line {scope.out_of_reach[text].line}."
        return scope.error(
            span, message, "Move this line into that block, or name it earlier with `let`.", code=Code.UNKNOWN_NAME
        )
    if inside := _named_inside(scope, text):
        return scope.error(span, *inside, code=Code.UNKNOWN_NAME)
    advice: Advice | str
    if compared_with and (possible := world.words.possible(compared_with.type)):
        can_be = f"{shown(compared_with)} can be {quoted(possible, 'or')}."
        advice = guess(span, possible) or _misspelling(scope, span) or can_be
    else:
        advice = _habit(scope, span) or _misspelling(scope, span) or _how_to_declare(scope, text)
    return scope.error(span, f"There is nothing called `{text}`.", advice, code=Code.UNKNOWN_NAME)


def _is_for_a_card(rule: Version) -> bool:
    return [parameter.text for parameter in rule.parameters] == ["card"]


def _named_inside(scope: Scope, text: str) -> tuple[str, str] | None:
    """A change cannot see the names that its target makes, but may see one where the target hands it on."""
    if not scope.version or not scope.version.hook:
        return None
    rule, nodes = scope.version.name, list(tree.walk(scope.version.original.written))
    makers = tree.Let | tree.Roll | tree.For | tree.Choice | tree.Race | tree.Move
    if not any(isinstance(node, makers) and node.name and node.name.text == text for node in nodes):
        return None
    hint = f"Write `instead of {rule}:`, with its steps copied under it and yours among them."
    for call in (node for node in nodes if isinstance(node, tree.Call)):
        given, other = [each.span.text for each in call.arguments], scope.world.book.rules.get(call.name.text)
        if text in given and other and other.acts and len(other.parameters) == len(given):
            hint = f"Change `{other.name}` instead, which is given it as `{other.parameters[given.index(text)].text}`."
            break
    return f"`{text}` is named inside `{rule}`, where a change cannot see it.", hint


def _everything(world: World) -> Iterator[tree.Node]:
    return tree.walk(*world.book.all(tree.Declaration))


def _habit(scope: Scope, span: Span) -> Advice | str:
    world, text = scope.world, span.text
    if text.casefold() in _NUMERALS:
        figure = str(_NUMERALS.index(text.casefold()))
        return Advice(f"Write numbers in figures: `{figure}`.", Edit(span, figure))
    groups = [holding.name for holding in world.holdings if holding.count]
    if groups and len(text) == 1 and "A" <= text <= "Z":
        return f"A pile in a group goes by its number: write `{groups[0]}[{ord(text) - ord('A') + 1}]`."
    if text in ("game_over", "game_ended") and scope.in_example:
        return Advice("In an example, write `finished`.", Edit(span, Name.FINISHED.value))
    if text in (Stage.GAME_OVER, Stage.CAN_TAKE_TURN, Stage.CAN_WIN):
        return "A house rule can change that, but no rule can ask it. Name its condition with `define`."
    if text == Name.TEAMS.value:
        return _HOW_MANY_TEAMS
    if scope.in_example and any(isinstance(n, tree.Offer) and n.name.text == text for n in _everything(world)):
        return f"`{text}` is a question of yes or no, so answer it with `yes` or `no`."
    if text in ("richest", "poorest"):
        return f"Write `{'highest' if text == 'richest' else 'lowest'}(players by score)`."
    if text in ("odd", "even"):
        return f"Ask what remains when it is halved, as in `face mod 2 is {int(text == 'odd')}`."
    if text in ("a", "an", "the"):
        return f"Leave out `{text}`."
    return write(span, _HABITS[text.casefold()]) if text.casefold() in _HABITS else ""


def _misspelling(scope: Scope, span: Span) -> Advice | None:
    world = scope.world
    candidates = [
        *_CONSTANTS,
        *_built_in_names(scope),
        *world.spans,
        *(name for frame in scope.frames for name in frame),
    ]
    candidates += [name for item in scope.items for name in fields_of(scope, item.variable.type)]
    return guess(span, candidates) or guess(span, world.per_player, prefix="player.")


def _how_to_declare(scope: Scope, text: str) -> str:
    if scope.version and scope.version.hook:
        given = quoted(parameter.text for parameter in scope.version.parameters)
        known = f"A change to `{scope.version.name}` can use the game's declarations{given and f', and {given}'}."
        return known + " `player` is whoever's turn it is." * (scope.version.name not in (Stage.SETUP, Stage.END))
    return f"Declare it first, with a line such as `table has {text} = 0` or `let {text} = ...`."


def fields_of(scope: Scope, type: Type) -> list[str]:
    return [*_own_fields(scope, type), *_built_in_fields(scope, type)]


def _has_field(scope: Scope, type: Type, name: str) -> bool:
    return name in _own_fields(scope, type) or name in _built_in_fields(scope, type)


def _own_fields(scope: Scope, type: Type) -> Collection[str]:
    if type.kind is Kind.PLAYER:
        return scope.world.per_player
    if type.kind is Kind.CARD and (counters := scope.world.held_by[Holder.CARD]):
        return scope.world.columns | counters
    return scope.world.columns if type.kind in (Kind.CARD, Kind.CARD_NAME) else ()


def _built_in_fields(scope: Scope, type: Type) -> list[str]:
    fields = (field for field, signature in scope.world.built_ins.fields.items() if type.kind in signature.owners)
    names = [field.value for field in fields if field is not Field.TEAM or scope.world.has_teams]
    return [*names, Stage.SCORE.value] if type.kind is Kind.PLAYER else names


def field_of(scope: Scope, owner: model.Term, name: tree.Name, span: Span) -> model.Term:
    world, kind, text = scope.world, owner.type.kind, name.text
    if kind in _HOLDERS and (holding := world.held_by[_HOLDERS[kind]].get(text)):
        return keys.held(span, holding, owner)
    if _has_field(scope, owner.type, text):
        if kind in (Kind.CARD, Kind.CARD_NAME) and text in world.columns:
            return model.Column(span, world.columns[text], owner, world.catalogue.column_numbers[text])
        if text == Stage.SCORE:
            return score_of(scope, owner, span)
        world.read.add(field := Field(text))
        return model.BuiltIn(span, world.learned.get(field, world.built_ins.fields[field].type), field, (owner,))
    if kind is Kind.UNKNOWN or world.book.is_doubtful(text):
        return unknown(span)
    if kind is Kind.ABSENT:
        return scope.error(
            owner.span, f"{shown(owner)} is always `none`.", "Set it to something somewhere.", code=Code.NO_VALUE
        )
    return scope.error(
        name.span,
        f"{shown(owner)} is {owner.type}, and has no `{text}`.",
        _field_advice(scope, owner, name),
        code=Code.UNKNOWN_FIELD,
    )


def _field_advice(scope: Scope, owner: model.Term, name: tree.Name) -> Advice | str:
    world, kind, text = scope.world, owner.type.kind, name.text
    if owner.type.element and _has_field(scope, owner.type.element, text):
        one = f"`{owner.span.text}.top.{text}` for its top card's, or " if kind is Kind.PILE else ""
        if (column := world.columns.get(text)) and column.kind is Kind.NUMBER:
            return f"Write {one}`sum({owner.span.text} by {text})` for their total."
        if held := world.per_player.get(text) if owner.type.element.kind is Kind.PLAYER else None:
            each = f"{owner.span.text} by {text}{'.size' * (held.type.kind is Kind.PILE)}"
            one = f"For one of them, use `first({owner.span.text}).{text}`, or take each in turn with `for`."
            return f"{one}\nFor the most that any of them has, use `max({each})`. There are `min` and `sum` too."
        return f"Write {one}`{owner.span.text} by {text}` for that of each."
    if kind is Kind.PLAYER and text in world.held_by[Holder.TEAM]:
        return write(name.span, f"team.{text}")
    if kind is Kind.PLAYER and text in world.names:
        return f"`{text}` belongs to the table, so write it alone."
    if owner.type.element and text in _FUNCTIONS_MEANT:
        number = next((name for name, type in world.columns.items() if type.kind is Kind.NUMBER), "...")
        is_keyed = owner.type.element.kind is Kind.CARD and _FUNCTIONS_MEANT[text] not in ("count", "first", "last")
        return f"Write `{_FUNCTIONS_MEANT[text]}({owner.span.text}{f' by {number}' * is_keyed})`."
    if kind is Kind.PLAYER and text in ("opponents", "rivals"):
        return write(name.span, Field.OTHERS.value)
    if keys.whole(owner) and text in world.words:
        return f"A key goes in square brackets: `{owner.span.text}[{text}]`."
    if kind is Kind.PLAYER and text == Field.TEAM.value:
        return _HOW_MANY_TEAMS
    if kind is Kind.PLAYER and text == "partner":
        return f"Write `first({owner.span.text}.others where team is {owner.span.text}.team)`."
    if kind is Kind.PLAYER and (rule := world.book.rules.get(text)) and _is_for_a_card(rule):
        return _FOR_A_CARD.format(text)
    fields = fields_of(scope, owner.type)
    if advice := guess(name.span, fields):
        return advice
    hint = f"It has {quoted(fields)}." if fields else "Leave out the dot and what follows it."
    if kind is Kind.PLAYER:
        start = ": pile, owner sees`" if text in ("hand", "cards") else " = 0`, or `= no`,"
        hint += f"\nTo give each player their own, put `each player has {text}{start} at the margin."
    elif kind is Kind.CARD:
        hint += f"\nFor something that changes in play, put `each card has {text} = 0` at the margin."
    return hint


def library_hint(name: str) -> str:
    """Where a rule or definition comes from, if a bundled library has it."""
    for library, path in bundled.libraries().items():
        if re.search(rf"^(rule|define) {re.escape(name)}\b", path.read_text(encoding="utf-8"), re.MULTILINE):
            return f'It is in a library. Put `include "{library}"` at the margin.'
    return ""
