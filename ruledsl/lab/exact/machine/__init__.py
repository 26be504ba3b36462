"""Explores a game in machine code, which `native` compiles from the game's own IR and more of the same.

A position is a game that stands at a junction, packed into bytes: its `shape`, which is where it stands, and the data
that is live there. A run unpacks one and plays on to the next junction. Wherever chance or a choice could go several
ways, it `forks`, and the position is run again until every way has been taken.

A shuffle only marks its cards as unknown. If a run looks at one, its position becomes a draw of that card instead.

`registers` are what the code and Python share, `packing` and `store` give each position its number, `answers` and
`chance` are the forks, `improving` finds best play, and `program` puts it all together. `running` drives it.
"""
