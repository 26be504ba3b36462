"""Reads an option's value as a person types it on a command line, or as Python gives it."""

import unicodedata
from collections.abc import Mapping

from ruledsl import limits
from ruledsl.check import model
from ruledsl.diagnostics import Source, UsageError
from ruledsl.english import printable, quoted, suggestion
from ruledsl.syntax.scanner import Kind as TokenKind
from ruledsl.syntax.scanner import Token, scan
from ruledsl.types import Kind

Setting = str | int | bool
ANY_NUMBER = range(-limits.NUMBER, limits.NUMBER + 1)
_YES_OR_NO = {"yes": 1, "y": 1, "true": 1, "on": 1, "1": 1, "no": 0, "n": 0, "false": 0, "off": 0, "0": 0}


def read_settings(rules: model.Rules, given: Mapping[str, Setting]) -> dict[str, int]:
    settings = {}
    for written, value in given.items():
        option = option_called(rules, written)
        settings[option.name] = read_value(rules, option, str(value))
    return settings


def option_called(rules: model.Rules, written: str) -> model.Option:
    name = written if written in rules.options else {_loose(n): n for n in rules.options}.get(_loose(written))
    if name is None:
        known = f"Its options are {quoted(rules.options)}." if rules.options else "It has no options."
        hint = suggestion(_loose(written), rules.options, known)
        raise UsageError(printable(f"This game has no option called `{written}`. {hint}"))
    return rules.options[name]


def read_number(text: str) -> int | None:
    tokens = _unsigned_tokens(text)
    if len(tokens) != 1 or tokens[0].kind is not TokenKind.NUMBER:
        return None
    return -tokens[0].number if text.startswith("-") else tokens[0].number


def _unsigned_tokens(text: str) -> list[Token]:
    return list(scan(Source("", text.removeprefix("-").replace("\n", " ")), 1))


def _loose(text: str) -> str:
    return unicodedata.normalize("NFC", text).strip().casefold().replace("-", "_").replace(" ", "_").strip('"')


def read_value(rules: model.Rules, option: model.Option, text: str) -> int:
    """The option may stand for a card's cell."""
    text, listed = text.strip(), option.listed(rules.vocabulary)
    by_spelling = {_loose(word): value for word, value in zip(listed, option.allowed, strict=False)}
    for family in option.type.families & rules.vocabulary.scales.keys():
        by_spelling |= {_loose(word): value for value, word in rules.vocabulary.scales[family].items()}
    value = by_spelling.get(_loose(text))
    if value is None and _loose(text) in _YES_OR_NO and option.type.kind is not Kind.NUMBER:
        truth = _YES_OR_NO[_loose(text)]
        synonyms = (by_spelling[word] for word in by_spelling if _YES_OR_NO.get(word) == truth)
        value = next(synonyms, None)
    hint = suggestion(text, listed)
    if value is None and option.type.kind is Kind.NUMBER:
        value, tokens = read_number(text), _unsigned_tokens(text)
        if len(tokens) == 1 and tokens[0].fault:
            hint = f"{tokens[0].fault.message} {tokens[0].fault.hint}"
        elif not text and option.type.currency:
            hint = "A shell takes `$3` for a variable: write `3`, or put it in single quotes."
    if value is None or value not in option.allowed:
        what = f"`{text}`" if text else "empty"
        allowed = "any whole number" if option.allowed == ANY_NUMBER else option.allowed_text(rules.vocabulary)
        subject = f"The option `{option.name}`" if option.name in rules.options else f"`{option.name}`"
        raise UsageError(printable(f"{subject} cannot be {what}: it can be {allowed}. {hint}".strip()))
    return value
