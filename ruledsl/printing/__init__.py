"""Prints a game's cards as a PDF, to cut out.

`deck` lists the faces that the screens show, and `looks` picks each one's colour and corner index. `faces` and `pips`
draw a card with a `pen`, in millimetres from its top left corner, and `pages` puts nine on a page. Text is measured and
wrapped by `lettering` and drawn as plain strings, never as reportlab's paragraphs, which would read it as markup.
`troubles` warns of what was cut short or could not be lettered.
"""
