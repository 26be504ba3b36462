"""Quicker code for long runs, which may give a game up. The engine then plays that game with the exact code.

Being free to give up, it need only guess and check where it could not prove. `survey` plays some games to see which
lists stay short, and `packing` keeps each of those in one word. `sets` finds the lists of cards that can be bit sets,
`sweeps` turns a loop over one into a few operations on its bits, and the order of a list that nothing else reads is
not kept. Steps are counted generously and checked seldom. `expansion` puts these together.
"""
