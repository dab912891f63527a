"""Keeps SQL away from the user's files.

The user's grants (see `config`) rule out table functions and engines that read files. chDB is a local
tool, though, and checks nothing for the constructs refused here.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from clickstream.engine.sql import QueryError, tokens

#: A statement without any of these holds nothing to refuse, which spares most of them a second parse.
#: A backslash can spell a name in another way, and a semicolon can start a second statement.
_WORTH_PARSING = re.compile(rb"(?i)file|\\|;\s*\S")
_FILE_ACCESS = {(b"FILE", b"("), (b"APPLY", b"FILE"), (b"INTO", b"OUTFILE"), (b"FROM", b"INFILE")}


def confine(sql: bytes, canonical: Callable[[bytes], bytes]) -> None:
    """Refuse SQL that reaches for a file, or that is more than one statement.

    `canonical` is ClickHouse's own parser and formatter. It raises on a second statement, and what it
    returns has no comments, heredocs or escaped names.
    """
    if not _WORTH_PARSING.search(sql):
        return
    words = [token[0].upper().strip(b"`") for token in tokens(canonical(sql))]
    if not _FILE_ACCESS.isdisjoint(pairwise(words)):
        raise QueryError.of(
            497, "ACCESS_DENIED", "The embedded engine gives SQL no access to files. Use `clickstream load`."
        )
