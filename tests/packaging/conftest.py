import shutil

import pytest
from checkout import REPOSITORY, ROOT, run


@pytest.fixture
def repository(tmp_path):
    """The working tree as it stands, committed to a repository of its own."""
    copy = tmp_path / REPOSITORY
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false"]
    run("git", "init", cwd=copy)
    run("git", "add", "--all", cwd=copy)
    run("git", *author, "commit", "--message", "Everything", cwd=copy)
    return copy
