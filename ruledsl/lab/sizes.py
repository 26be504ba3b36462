"""How many games a run has. The command line reads this as it starts, so it imports nothing."""

USUAL_GAMES, USUAL_GAMES_WITH_SEARCH, MOST_GAMES = 10_000, 100, 10**12


def usual_games(searches: bool) -> int:
    return USUAL_GAMES_WITH_SEARCH if searches else USUAL_GAMES
