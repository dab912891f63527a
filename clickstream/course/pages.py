"""Puts the manual's primer, glossary and definitions on the site, and links the course to their terms."""

import re
from dataclasses import dataclass
from typing import Any

from clickstream.core.project import PACKAGE, package_dir

#: The files of `docs/` that the site shows, and their names there. pyproject.toml puts them into the wheel.
_PAGES = {"primer.md": "primer", "glossary.md": "glossary", "marts.md#definitions": "definitions"}
#: The course uses these in their everyday sense too.
_EVERYDAY = {"claim", "day", "home", "load", "log", "nobody", "path", "properties", "site", "status", "tag"}
_LINK = re.compile(r"\[([^\]]*)\]\(([^)]*)\)")
_NOT_PROSE = rf"(?s:```.*?```)|`[^`]*`|{_LINK.pattern}|^#.*"


@dataclass(frozen=True)
class Term:
    title: str
    meaning: str
    page: str

    @property
    def name(self) -> str:
        return "term_" + re.sub(r"\W+", "_", self.title.lower())

    def link(self, text: str) -> str:
        hint = re.sub(r'[`*"]', "", _LINK.sub(r"\1", self.meaning)).translate(str.maketrans("()", "[]"))
        return f'[{text}](#!/overview/{self.name} "{hint}")'


def manual_pages() -> dict[str, str]:
    pages = {}
    for address, name in _PAGES.items():
        file, _, section = address.partition("#")
        text = (package_dir() / "docs" / file).read_text(encoding="utf-8")
        if section:
            (part,) = (part for part in re.split("(?m)^## ", text) if part.lower().startswith(f"{section}\n"))
            text = "# " + part.replace("\n### ", "\n## ")
        pages[name] = _LINK.sub(_on_the_site, text)
    return pages


def _on_the_site(link: re.Match[str]) -> str:
    """A link to a page that the site lacks becomes plain text."""
    if link[2] in _PAGES:
        return f"[{link[1]}](#!/overview/{_PAGES[link[2]]})"
    return link[0] if "://" in link[2] else link[1]


def terms_of(pages: dict[str, str]) -> list[Term]:
    """The rows of the tables whose first column is `Term`."""
    return [
        Term(title, meaning, name)
        for name, text in pages.items()
        for table in re.findall(r"(?m)^\| Term \|.*\n.*\n((?:\|.*\n)+)", text)
        for title, meaning in re.findall(r"(?m)^\| (.*?) \| (.*) \|$", table)
    ]


def link_terms(text: str, terms: list[Term]) -> str:
    """Link each term where the prose first uses it. A title may list several names, with commas."""
    named = {name: term for term in terms for name in term.title.lower().split(", ") if name not in _EVERYDAY}
    names = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))
    seen = set()

    def linked(found: re.Match[str]) -> str:
        if not found["term"] or (term := named[found["term"].lower()]) in seen:
            return found[0]
        seen.add(term)
        return term.link(found[0])

    return re.sub(rf"(?im){_NOT_PROSE}|(?<![\w/-])(?P<term>{names})(?:e?s)?(?![\w-])", linked, text)


def add_pages(manifest: dict[str, Any]) -> None:
    """dbt's site shows the docs block `__name__` at `#!/overview/name`."""
    pages = manual_pages()
    terms = terms_of(pages)
    for block in manifest["docs"].values():
        if block["package_name"] == PACKAGE and block["name"].startswith(("__lesson_", "__overview__")):
            block["block_contents"] = link_terms(block["block_contents"], terms)
    for term in terms:
        others = f"More terms are in the [{term.page}](#!/overview/{term.page})."
        pages[term.name] = f"# {term.title}\n\n{term.meaning}.\n\n{others}"
    for name, text in pages.items():
        manifest["docs"][f"doc.{PACKAGE}.__{name}__"] = {
            "name": f"__{name}__",
            "package_name": PACKAGE,
            "block_contents": f"{text}\n\n---\n\nGo to [the course](#!/overview).",
        }
