"""Says which words did not come out as they were written."""

from collections.abc import Iterator, Mapping

from ruledsl import limits
from ruledsl.english import counted, joined, printable
from ruledsl.printing import lettering
from ruledsl.views import Card

_MOST_LETTERS_NAMED = 5
_LONGEST_NAME_QUOTED = 60


def warnings(title: str, fits: Mapping[Card, bool]) -> tuple[str, ...]:
    found = [f"The game's title {trouble}" for trouble in _with_letters(title)]
    found += dict.fromkeys(warning for face, is_whole in fits.items() for warning in _with_card(face, is_whole))
    shown, rest = found[: limits.ERRORS_SHOWN], found[limits.ERRORS_SHOWN :]
    return (*shown, f"And {counted(len(rest), 'more warning')}.") if rest else tuple(shown)


def _with_card(face: Card, is_whole: bool) -> Iterator[str]:
    name = face.name if len(face.name) <= _LONGEST_NAME_QUOTED else f"{face.name[:_LONGEST_NAME_QUOTED]}…"
    if not is_whole:
        yield f"The card `{name}` has more words than fit, even in small letters, and is cut short. Shorten them."
    words = " ".join((face.name, *(part for figure in face.figures for part in figure), face.text))
    yield from (f"The card `{name}` {trouble}" for trouble in _with_letters(words))


def _with_letters(text: str) -> Iterator[str]:
    if missing := lettering.missing_letters(text):
        named = [f"{printable(letter)} (U+{ord(letter):04X})" for letter in missing[:_MOST_LETTERS_NAMED]]
        named += [f"{len(missing) - len(named)} more"] * (len(missing) > len(named))
        yield f"has letters that the font lacks: {joined(named)}. Each is printed as {lettering.STAND_IN}."
    if lettering.runs_right_to_left(text):
        yield "has right-to-left writing, which is printed in the wrong order."
