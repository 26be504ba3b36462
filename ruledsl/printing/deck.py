"""Lists the cards that a game is played with."""

from ruledsl.api.game import Game
from ruledsl.phrasing.foresight import Foresight
from ruledsl.telling.wording import Wording
from ruledsl.views import Card


def every_card(game: Game) -> list[Card]:
    """Every copy, from all the piles, in the order of the tables."""
    program = game.edition.program
    wording = Wording(program, names=(), seat=None)
    return [wording.face(design) for design in sorted(program.card_designs)]


def depends_on_players(game: Game) -> bool:
    """Whether another number of players may need other cards."""
    edition, program = game.edition, game.edition.program
    foresight = Foresight(edition.book, edition.rules, edition.settings, program)
    is_owned = any(program.piles[home].owner >= 0 or program.piles[home].team >= 0 for home in program.card_homes)
    return len(game.player_counts) > 1 and (is_owned or foresight.deck_depends_on_players)
