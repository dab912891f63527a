"""The second step: finds the layout that a file's headers fit, and the field that each column fills."""

import re
from collections.abc import Sequence

from clickstream.files.layouts import Choice, Kind, Layout, fold, layouts, split_currency
from clickstream.files.options import Options, Refusal, Unrecognised, listed, shown

_SAYS_UTC = re.compile(r"(?i)(?<![a-z])(utc|gmt)\W*$")


class Naming:
    """One layout, held against one file's headers."""

    def __init__(self, layout: Layout, headers: Sequence[str], options: Options) -> None:
        self.layout = layout
        self.headers = headers
        self.kinds = dict(layout.kinds)
        self.mapping = {name: column for name, column in options.mapping.items() if name in self.kinds}
        self._present = {self._folded(header) for header in headers}
        self._fields: dict[str, list[str]] = {}
        taken = set(map(self._folded, self.mapping.values()))
        for name in self.kinds:
            columns = [
                column for column in self._candidates(name) if name in self.mapping or column not in taken
            ]
            # A stream's first messages may show none of them.
            for column in [column for column in columns if column in self._present][:1] or columns:
                self._fields.setdefault(column, []).append(name)
        #: Field -> the header that fills it.
        self.found = {name: header for header in headers for name in self.fields(header)}
        currency = split_currency(self.found.get("cost", ""))[1] if layout.reader == "costs" else None
        given = layout.defaults | ({"currency": currency} if currency else {}) | options.constants
        self.constants = {
            name: value for name, value in given.items() if name in self.kinds.keys() - self.found
        }
        for name, header in self.found.items():
            says_utc = _SAYS_UTC.search(header)
            if self.kinds[name] is Kind.TIME and says_utc:
                self.kinds[name] = Kind.NAMED_UTC
            elif layout.fields[name] == "utc_time" and self._folded(header) != fold(name) and not says_utc:
                self.kinds[name] = Kind.LOCAL_TIME
        self.prefixed = sum(layout.bare(header) != header for header in headers)
        #: Whether the file has the headers that only this layout's files have.
        self.marked = bool(self.prefixed or (layout.recognise and all(map(self._has, layout.recognise))))
        self.missing = [choice for choice in layout.needs if not self._has(choice, found_only=True)]

    def _folded(self, header: str) -> str:
        return fold(split_currency(header)[0] if self.layout.reader == "costs" else self.layout.bare(header))

    def _candidates(self, name: str) -> list[str]:
        """The headers that may fill a field, the best first. Its own name leads, unless it is listed."""
        if name in self.mapping:
            return [self._folded(self.mapping[name])]
        aliases = list(dict.fromkeys(map(fold, self.layout.aliases.get(name, []))))
        return aliases if fold(name) in aliases else [fold(name), *aliases]

    def _has(self, choice: Choice, *, found_only: bool = False) -> bool:
        return any(
            name in self.found or name in self.constants
            if found_only and name in self.kinds
            else fold(name) in self._present
            for name in ([choice] if isinstance(choice, str) else choice)
        )

    @property
    def score(self) -> int:
        """How many of the headers the layout knows."""
        return max(len(self.found) + self.marked * len(self.layout.recognise), self.prefixed)

    def fields(self, header: str) -> list[str]:
        """The fields that a column fills: usually one, none for a column that is not ours."""
        return self._fields.get(self._folded(header), [])

    def keys(self, header: str) -> list[str]:
        """A column's keys in the message. One that is not ours is kept, under a key that ODS ignores."""
        if header in self.constants:
            return [header]
        bare = header.lower() if self.layout.holds_json(header) else self.layout.bare(header)
        return self.fields(header) or [f"{bare} (not mapped)" if bare in self.kinds else bare]

    def refuse_twins(self) -> None:
        sources: dict[str, str] = {}
        for header in self.headers:
            for name in self.fields(header):
                if name in sources:
                    raise Refusal(
                        f"both {shown(sources[name])} and {shown(header)} could be {name}. Rename one."
                    )
                sources[name] = header


class Recogniser:
    """Chooses among the layouts of all sources, or of the one that the options name."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self.layouts = [layout for layout in layouts() if options.topic in (None, layout.topic)]
        names = [*options.mapping.values()]
        for layout in self.layouts:
            names += [*layout.fields, *(alias for aliases in layout.aliases.values() for alias in aliases)]
        self._known = set(map(fold, names))
        self._prefixed = [layout for layout in self.layouts if layout.prefix]

    def score(self, cells: Sequence[str]) -> int:
        """How many different cells of a row are headers of some layout."""
        known = {fold(split_currency(cell)[0]) for cell in cells if len(cell) < 100} & self._known
        return len(known) + sum(layout.bare(cell) != cell for layout in self._prefixed for cell in cells)

    def by_width(self, width: int) -> Naming:
        layout = min(self.layouts, key=lambda layout: abs(len(layout.columns) - width))
        if len(layout.columns) != width:
            raise Unrecognised(
                f"the nearest source is {layout.topic}, whose lines have {len(layout.columns)} tab-separated "
                f"fields, not {width}."
            )
        return Naming(layout, layout.columns, Options())

    def by_headers(self, headers: Sequence[str], *, readable: bool = True) -> Naming:
        """The layout that fits. Nothing can be missing from a file that is not `readable`."""
        best: dict[str, Naming] = {}
        namings = [Naming(layout, headers, self.options) for layout in self.layouts if not layout.columns]
        for naming in sorted(namings, key=lambda naming: (naming.marked, naming.score)):
            if naming.marked or naming.layout.is_plain:
                best[naming.layout.topic] = naming
        *others, nearest = sorted(best.values(), key=_rank)
        if not self.options.topic and (nearest.score < 2 or _rank(nearest) in map(_rank, others)):
            raise self._no_source(nearest)
        if nearest.layout.refuse:
            raise Refusal(nearest.layout.refuse)
        if readable:
            _require(nearest)
        return nearest

    def _no_source(self, nearest: Naming) -> Unrecognised:
        lack = f", but the file lacks {_lacking(nearest)}" if nearest.missing else ""
        guess = f" The nearest source is {nearest.layout.title}{lack}." if nearest.score else ""
        return Unrecognised(
            f"neither its name nor its fields ({listed(nearest.headers) or 'none'}) say what it holds."
            f"{guess} Pass --topic, and --map FIELD=COLUMN for headers other than ours."
        )


def _rank(naming: Naming) -> tuple[int, bool]:
    return naming.score, not naming.missing


def _first(choice: Choice) -> str:
    return choice if isinstance(choice, str) else choice[0]


def _lacking(naming: Naming) -> str:
    """The missing fields, as the program that wrote the file would name them."""
    names = list(map(_first, naming.missing))
    if naming.marked:
        names = [(naming.layout.aliases.get(name) or [name])[0] for name in names]
    return ", ".join((naming.layout.prefix if naming.prefixed else "") + name for name in names)


def _require(naming: Naming) -> None:
    has = f"The file has {listed(naming.headers)}"
    for name, column in naming.mapping.items():
        if name not in naming.found:
            raise Refusal(f"there is no column {shown(column)} for {name}. {has}.")
    if naming.missing:
        name = _first(naming.missing[0])
        way_on = f"name the column with --map {name}=COLUMN, or give a value with --set {name}=VALUE"
        lack = "but the file lacks" if naming.marked else "which needs"
        raise Unrecognised(
            f"the nearest source is {naming.layout.title}, {lack} {_lacking(naming)}. {has}; "
            f"{way_on if name in naming.kinds else 'export it again with that'}."
        )
