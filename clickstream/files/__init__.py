"""File import: rows of any supported format become messages in STG. Their values are judged in ODS.

A file goes one way: `opening` reads its format, `recognition` finds its source among the declared `layouts`,
`mapping` makes the source's messages, and `importer` sends them. `reader` joins the first three.
"""
