"""Draws a counter, wherever it is: on the table, on a card, or worked out by a `shows` line."""

from attrs import evolve

from ruledsl import views
from ruledsl.ir.program import Holding
from ruledsl.knowledge.viewpoint import Glimpse
from ruledsl.telling.wording import Wording
from ruledsl.types import ABSENT_VALUE, BLANK, NUMBER, Kind, Type


def counter(words: Wording, name: str, type: Type, contents: tuple[Glimpse, ...] | None) -> views.Counter:
    item = type.leaf
    dice = words.dice(item, tuple(each.value for each in contents or ()))
    if contents is None or (contents and item.kind is not Kind.CARD and all(each.value is None for each in contents)):
        return views.Counter(name, None, "?", dice, item.currency)
    values = tuple(words.value(item, each.value) for each in contents)
    labels = (
        label(words, item, each) if each.value is not None or item.kind is Kind.CARD else "?" for each in contents
    )
    text = "-" if contents == (Glimpse(BLANK),) else ", ".join(labels) or "none"
    pile = contents[0].value if type.kind is Kind.PILE else None
    place = None if pile is None or pile < 0 else words.place(pile)
    return views.Counter(name, values if type.kind is Kind.LIST else values[0], text, dice, item.currency, place=place)


def keyed(words: Wording, holding: Holding, cells: tuple[tuple[Glimpse, ...] | None, ...]) -> views.Counter:
    entries, key_type = [], holding.key_type or NUMBER
    nothing = () if holding.is_list else (Glimpse(BLANK if holding.type.kind is Kind.NUMBER else ABSENT_VALUE),)
    for key, contents in zip(holding.keys, cells, strict=True):
        entry = counter(words, label(words, key_type, Glimpse(key)), holding.type, contents)
        entries.append(evolve(entry, text="") if contents == nothing else entry)
    text = "; ".join(f"{entry.name}: {entry.text}" for entry in entries if entry.text) or "none"
    values = tuple(None if isinstance(entry.value, tuple) else entry.value for entry in entries)
    return views.Counter(holding.name, values, text, (), holding.item.currency, tuple(entries))


def marks(words: Wording, glimpse: Glimpse) -> tuple[views.Counter, ...]:
    return tuple(counter(words, holding.name, holding.type, (Glimpse(now),)) for holding, now in glimpse.marks)


def label(words: Wording, type: Type, glimpse: Glimpse) -> str:
    if glimpse.value is None and glimpse.pile is not None:
        return words.spot(glimpse.pile, glimpse.place)
    if glimpse.value is None and type.die and type.kind is not Kind.DIE:
        return "a die"
    if type.kind is Kind.PLAYER and glimpse.value is not None and glimpse.value >= 0:
        return words.names[glimpse.value]
    return words.one(type, glimpse.value)
