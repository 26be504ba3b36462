"""Write a card or dice game as its rulebook reads, then play it. docs/python.md describes this API."""

# Each name is imported when it is first used, so that the command is ready for Ctrl-C before anything slow begins.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from ruledsl.agents.agent import Agent
    from ruledsl.agents.batch import Batch
    from ruledsl.api.bots import Bot, SmartBot, play
    from ruledsl.api.game import Game, GameOption, bundled_games, load, load_text
    from ruledsl.api.state import State
    from ruledsl.diagnostics import Diagnostic, IllegalMove, RuledslError, RulesError, UsageError
    from ruledsl.engine.chance import Generator
    from ruledsl.lab.calling import simulate
    from ruledsl.views import Area, Card, Counter, Decision, Event, Option, Outcome, Pile, Player, Race, Result, View

__all__ = [
    "Agent",
    "Area",
    "Batch",
    "Bot",
    "Card",
    "Counter",
    "Decision",
    "Diagnostic",
    "Event",
    "Game",
    "GameOption",
    "Generator",
    "IllegalMove",
    "Option",
    "Outcome",
    "Pile",
    "Player",
    "Race",
    "Result",
    "RuledslError",
    "RulesError",
    "SmartBot",
    "State",
    "UsageError",
    "View",
    "bundled_games",
    "load",
    "load_text",
    "play",
    "simulate",
]

if not TYPE_CHECKING:
    _HOMES = (
        ".api.bots",
        ".api.game",
        ".api.state",
        ".diagnostics",
        ".engine.chance",
        ".views",
        ".agents.agent",
        ".agents.batch",
        ".lab.calling",
    )

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        # A module may import something else of the same name, so only what it defines itself counts.
        found = ((home, getattr(import_module(home, __name__), name, None)) for home in _HOMES)
        own = (thing for home, thing in found if thing and thing.__module__ == __name__ + home)
        return globals().setdefault(name, next(own))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
