"""The designer's lab: what a game is like over many plays, and what a change to it does.

`running` plays games in chunks on every core, and `totals` boils each chunk down to exact sums, so that the
figures depend only on the seed. `simulation` and `comparison` turn the sums into JSON and into a `document`,
which `console` prints and `page` writes as HTML. `declared`, `cards` and `choices` add the sections that are
asked for, and `rows` writes CSV. `exact` finds figures without sampling, for `odds` and `best_play`.
"""
