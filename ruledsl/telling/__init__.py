"""Draws what comes through a seat's viewpoint as `views`. Nothing here decides what a seat may know.

`readers` has all that draws for one seat. `wording` names things. `table` and `counters` draw the table, `choices` the
options, `narration` and `sentences` the events, and `faults` a fault in play. `judging` goes with a decision, to try
answers. `faces` tells the kinds of card apart. `outcomes` draws the ways that chance can go, which no seat is shown.
"""
