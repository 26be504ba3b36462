"""The bot that plays any game with no help.

A state keeps a `trail` of its recent past. `sightings` are what one seat made of that past, `redealing` makes up other
games in which it would have seen the same, and `halving` tries each answer in those games. Where only cards are
in doubt, `stirring` deals them again for every playout.
"""
