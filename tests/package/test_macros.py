"""What lets the macros work inside another project, read from their text."""

import re

from tests.conftest import ROOT

FILES = [*(ROOT / "macros").rglob("*.sql"), *(ROOT / "tests" / "dbt" / "generic").glob("*.sql")]
TEXT = re.sub(r"(?s){#.*?#}", "", "".join(file.read_text() for file in FILES))


def bare_calls(text):
    """A model of another project would look these up among that project's macros."""
    names = set(re.findall(r"{%-? macro (\w+)", text))
    code = " ".join(re.findall(r"(?s){{.*?}}|{%.*?%}", text))
    code = re.sub(r"""(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|macro \w+|\| \w+""", "", code)
    return names & set(re.findall(r"(?<![\w.])(\w+)\(", code))


def test_macros_call_each_other_by_the_packages_name():
    assert bare_calls(TEXT) == set()
    assert bare_calls(TEXT + "{{ fetch('select 1') }}") == {"fetch"}


def test_none_of_dbts_materializations_or_naming_macros_is_overridden():
    assert set(re.findall(r"materialization (\w+),", TEXT)) == {"ods", "daily", "rebuilt", "stored"}
    assert re.findall(r"macro \w*generate_\w+_name", TEXT) == []


def test_every_model_names_its_relation_itself():
    """The project that installs the package may have dbt's default, by which dds_event_v is dds.dds_event_v."""
    models = (ROOT / "models").rglob("*.sql")
    assert [file.name for file in models if not re.search(r"alias=|typed_messages\(", file.read_text())] == []
