"""Refuses SQL that reaches for the user's files.

The grants in `config` rule out the table functions and engines that read files. But chDB is a local tool,
and checks nothing for the constructs refused here. On Linux, `sandbox` stands behind this list.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from clickstream.engine.sql import QueryError, tokens

_PATH_SETTINGS = (
    "format_schema|format_template_resultset|format_template_row|output_format_schema"
    "|input_format_record_errors_file_path|rename_files_after_processing"
)
#: These patterns read a statement's words, one space apart, with each string reduced to a quote.
_REFUSED = re.compile(
    rf"""
      \b(file|executable|executablepool|embeddedrocksdb|python)\ \( | \bapply\ file\b | \bdisk\ \(\ [^']
    | \binto\ outfile\b | \bfrom\ infile\b | ^attach\b.*\bfrom\ '
    | \bengine\ =\ (filesystem|sqlite|backup)\b | \b({_PATH_SETTINGS})\ =
    | \bdictionary\b.*\bsource\ \(\ (?!clickhouse\b|null\b)
    """,
    re.VERBOSE,
)
_RUNS_ITS_STRINGS = re.compile(
    r"\bsource \(|\bformat \(|\badditional_\w+_filters? =|\bparallel_replicas_custom_key ="
)
_CALLS_FILE = re.compile(rb"(?i)\bfile\W*\(|\bapply\W*file\b")
#: A statement without any of these holds nothing to refuse, which spares most of them a second parse.
_HINTS = re.compile(
    rb"""
      (file|input|disk|python) [\s`"]* [-(/\#\\\x80-\xff]  # A call, perhaps behind a comment.
    | infile | outfile | filesystem | apply | executable | rocksdb | attach | sqlite | backup
    | dictionary | %b
    | ;\s*\S  # A second statement.
    """
    % _PATH_SETTINGS.encode(),
    re.VERBOSE,
)
#: The escapes with which a name can be spelt in another way.
_ESCAPES = re.compile(rb"\\[xN]")


def confine(sql: bytes, canonical: Callable[[bytes], bytes]) -> None:
    """Refuse SQL that reaches for a file, or that is more than one statement.

    `canonical` is ClickHouse's own parser and formatter. It raises on a second statement, and what it
    returns has no comments, heredocs or escaped names.
    """
    if not (_HINTS.search(sql.lower()) or _ESCAPES.search(sql)):
        return
    parts = [token[0] for token in tokens(canonical(sql))]
    words = b" ".join(b"'" if part.startswith(b"'") else part.strip(b"`") for part in parts)
    text = words.decode(errors="replace").lower()
    if re.search(r"\binput \(", text):  # Its data would be cut at a blank line, and the rest run as SQL.
        raise QueryError.of(
            48, "NOT_IMPLEMENTED", "The embedded engine has no input(). Insert the rows as such."
        )
    if _REFUSED.search(text) or (_RUNS_ITS_STRINGS.search(text) and any(map(_CALLS_FILE.search, parts))):
        raise _refusal()


def confine_values(data: bytes) -> None:
    """The Values format evaluates expressions, which the statement's parser never sees."""
    if b"file" in data.lower() or _ESCAPES.search(data):
        for name, after in pairwise(token[0] for token in tokens(data)):
            if after == b"(" and (name.lower() == b"file" or name[:1] in b'`"'):
                raise _refusal()


def _refusal() -> QueryError:
    cause = "The embedded engine gives SQL no access to files. Use `clickstream load`."
    return QueryError.of(497, "ACCESS_DENIED", cause)
