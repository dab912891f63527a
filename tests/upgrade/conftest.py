import subprocess

import pytest

from tests.conftest import ROOT

#: The last commit that stored format 1.
RELEASE = "c244bb8"


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The variables under which Python runs the code of RELEASE, in the present environment."""
    archive = subprocess.run(["git", "-C", ROOT, "archive", RELEASE], capture_output=True)
    if archive.returncode:
        pytest.fail(
            f"The commit {RELEASE} is not in this checkout. In a shallow clone, run `git fetch --unshallow`.",
            pytrace=False,
        )
    folder = tmp_path_factory.mktemp("release")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    return {"PYTHONPATH": f"{folder}:{folder / 'generator'}"}
