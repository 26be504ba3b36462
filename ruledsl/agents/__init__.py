"""A game as numbers, for agents that learn: fixed actions, and observations of a fixed size. It needs numpy.

`ranges` works out what values each choice and counter can have. From that `actions` numbers the answers and
`observations` lays out what a seat sees. Each emits its own code as IR, so one statement of it serves both engines.

`coding` runs that code beside the interpreter, for `stepping` a `State` and for an `agent` in a seat. `stepper` builds
it into a game that waits at each choice, and `batch` runs that as machine code for many games at once.
"""
