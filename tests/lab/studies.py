"""What the lab's tests share."""

import json

from support import completed

from ruledsl import cli
from ruledsl.lab.lineup import Wishes
from ruledsl.lab.running import Plan, run
from ruledsl.lab.simulation import Simulation, studied
from ruledsl.lab.trial import Trial

# Everyone rolls once, and the highest wins.
HIGH_ROLL = """
players 2 to 6, usually 3
option bonus = 0 of 0 to 9
option unused = no
die d6: 1 to 6
each player has points = 0
turn:
    roll d6 as face
    settle(face)
rule settle(face):
    when face is 7: set player.points to 100
    when player.seat is 1: set player.points to face + bonus
    otherwise: set player.points to face
end when turns is players.size
score player.points, highest wins
"""


def trial(game, *kinds, engine="interpreter", **wishes):
    return Trial(game, Wishes(kinds, **wishes).seat(game), engine)


def simulated(game, *kinds, games=400, seed=1, cards=False, choices=False, **wishes):
    plan = Plan((trial(studied(game, cards, choices), *kinds, **wishes),), seed, games)
    return Simulation(plan.trials[0], seed, run(plan, jobs=1).totals[0], games)


def played(game, seed, bots, on_answer=lambda decision, options: None):
    """A game's last state, reached through the API alone."""
    state = game.start(seed)
    while not state.result:
        seat = state.waiting[0]
        decision = state.decision(seat)
        answer = decision.forced
        if answer is None:
            answer = bots[seat - 1].choose(state.view(seat), state.bot_generator(seat))
        on_answer(decision, answer)
        state.apply(seat, *answer)
    return state


def written(folder, fragment, name="game.rules"):
    (folder / name).write_text(completed(fragment), encoding="utf-8")
    return str(folder / name)


def command(capsys, *arguments):
    """The exit code, the output and the errors."""
    return cli.run([str(argument) for argument in arguments]), *capsys.readouterr()


def figures(capsys, *arguments):
    code, output, errors = command(capsys, *arguments, "--json")
    assert code == 0, errors
    return json.loads(output)
