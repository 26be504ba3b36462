"""Sets best play out for a person to read, one of the game's choices at a time.

`cases` gathers where each choice comes up and what is best there. `charting` looks for a small chart that says it.
Where there is none, `situations` lists the commonest cases instead. `telling` makes a document of either.
"""
