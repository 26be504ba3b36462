"""Exact odds and best play. A game is explored into a `graph` of positions, which is then solved.

`reading` finds what need not be told apart, and `junctions` where lines of play may meet. `exploring` drives the
`machine`, or the `plain` interpreter down each of the `branches`, and gives up where `sizing` says so. Under plain bots
the graph is a Markov chain: `chains` and `flows` give the chance of each ending, and `figures` adds those up.
`best` finds best play for the games that `openness` allows, `rivals` sets strategies against it, `surveying` notes what
a chart of it may go by, and `advising` plays it. It all needs numpy.
"""
