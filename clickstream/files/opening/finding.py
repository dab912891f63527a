"""Finds the files to load: in folders, in zip archives, and as the sheets of workbooks."""

import lzma
import re
import shutil
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, TypeVar

from clickstream.core.errors import ClickstreamError
from clickstream.files.opening.sources import JSON_SUFFIXES, TABLE_SUFFIXES, Source
from clickstream.files.opening.workbook import sheet_names
from clickstream.files.options import Refusal

SUFFIXES = (*JSON_SUFFIXES, *TABLE_SUFFIXES, ".parquet", ".xlsx", ".xlsm", ".xls", ".ods", ".zip")
#: Pipelines name their files part-00000, events.txt or 1772359200.5f3c.gz.
_MAY_BE_DATA = re.compile(r"(\.gz|\.txt|\.log|\.\d+|)")
_ZIP, _OLD_EXCEL = b"PK", b"\xd0\xcf\x11\xe0"
_IN_A_WORKBOOK = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_DEEPEST = 3
AnyPath = TypeVar("AnyPath", bound=PurePath)


class Finder:
    """Copies what can be read only once, such as a pipe or a member of an archive, into `scratch`."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        #: The files that are no data by their suffix.
        self.passed_over: list[str] = []

    def find(self, paths: Iterable[str]) -> list[Source]:
        return [source for name in paths for file in self._files(name) for source in self._contents(file, 0)]

    def _files(self, name: str) -> list[Source]:
        path = Path(name)
        if name == "-":
            return [Source("standard input", self._copy(sys.stdin.buffer))]
        if path.is_dir():
            inside = [file.relative_to(path) for file in path.rglob("*") if file.is_file()]
            return self._data(name, [Source(_text(path / file), path / file) for file in _in_order(inside)])
        if path.is_file():
            return [Source(_text(path), path)]
        if not path.exists():
            raise ClickstreamError(f"There is no file or folder {name}.")
        with path.open("rb") as pipe:
            return [Source(_text(path), self._copy(pipe))]

    def _data(self, place: str, files: list[Source]) -> list[Source]:
        data = []
        for file in files:
            if file.suffix in SUFFIXES or _MAY_BE_DATA.fullmatch(Path(file.name.lower()).suffix):
                data.append(replace(file, optional=file.suffix not in SUFFIXES))
            else:
                self.passed_over.append(file.name)
        if not data:
            raise ClickstreamError(f"{place} holds no {', '.join(SUFFIXES)} file, plain or gzipped.")
        return data

    def _contents(self, file: Source, depth: int) -> Iterator[Source]:
        with file.path.open("rb") as opened:
            magic = opened.read(4)
        try:
            is_zip = magic in (_ZIP + b"\x03\x04", _ZIP + b"\x05\x06")
            members = self._members(file, depth) if is_zip else None
            sheets = sheet_names(file.path) if members is None and (is_zip or magic == _OLD_EXCEL) else []
        except Refusal as refusal:
            raise ClickstreamError(f"{file.name}: {refusal.cause} Nothing was loaded.") from None
        if members is not None:
            yield from (source for member in members for source in self._contents(member, depth + 1))
        elif len(sheets) > 1:
            yield from (Source(f"{file.name}/{sheet}", file.path, sheet, optional=True) for sheet in sheets)
        else:
            yield replace(file, sheet="".join(sheets))

    def _members(self, file: Source, depth: int) -> list[Source] | None:
        """The data files of an archive, unpacked. None if it is a workbook."""
        try:
            with zipfile.ZipFile(file.path) as archive:
                if _IN_A_WORKBOOK & set(archive.namelist()):
                    return None
                if depth == _DEEPEST:
                    raise Refusal("archives are nested too deeply. Unpack it first.")
                entries = {PurePosixPath(entry.filename): entry for entry in archive.infolist()}
                named = {f"{file.name}/{name}": entries[name] for name in _in_order(entries)}
                files = [Source(name, Path()) for name, entry in named.items() if not entry.is_dir()]
                data = self._data(file.name, files)
                size = sum(named[member.name].file_size for member in data)
                if size > shutil.disk_usage(self._scratch).free // 2:
                    raise Refusal(f"it unpacks to {size:,} bytes, for which CLICKSTREAM_HOME has no room.")
                return [replace(member, path=self._copy(archive.open(named[member.name]))) for member in data]
        except (
            zipfile.BadZipFile,
            zlib.error,
            lzma.LZMAError,
            EOFError,
            OSError,
            ValueError,
            RuntimeError,
        ) as error:
            raise Refusal(f"the zip archive cannot be unpacked ({error}).") from None

    def _copy(self, stream: IO[bytes]) -> Path:
        with tempfile.NamedTemporaryFile(dir=self._scratch, delete=False) as copy:
            shutil.copyfileobj(stream, copy)
        return Path(copy.name)


def _in_order(paths: Iterable[AnyPath]) -> list[AnyPath]:
    """Without hidden files, and as a person counts: orders.csv, orders (2).csv, orders (10).csv."""

    def key(path: PurePath) -> tuple[list[str], str]:
        names = [*path.parts[:-1], re.sub(r"(\.[a-zA-Z]+)+$", "", path.name)]
        return [re.sub(r"\d+", lambda digits: digits[0].zfill(30), name) for name in names], path.name

    hidden = (".", "~$", "__MACOSX")
    return sorted(
        (path for path in paths if not any(part.startswith(hidden) for part in path.parts)), key=key
    )


def _text(path: Path) -> str:
    """A path as storable text: a file's name may hold any bytes."""
    return str(path).encode(errors="backslashreplace").decode()
