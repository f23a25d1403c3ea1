"""Installed from git or from published crates, the programs need nothing of the checkout.

One build shows both: the crates are packaged from what Cargo fetches from git, so they hold no file that git lacks.
"""

import json
import os
import re
import select
import shutil
import subprocess
import tarfile
import urllib.request
from pathlib import Path
from urllib.parse import urljoin

import pytest
from checkout import REPOSITORY, ROOT, TARGET, run


@pytest.fixture
def fetched(repository, tmp_path):
    """The repository as Cargo has it for `cargo install --git`, which finds the package in it as a dependent does."""
    dependent, copy = tmp_path / "dependent", tmp_path / "fetched"
    run("cargo", "new", "--lib", "--vcs", "none", dependent, cwd=tmp_path)
    with (dependent / "Cargo.toml").open("a") as manifest:
        manifest.write(f'mindwire.git = "{repository.as_uri()}"\n')
    shutil.copy(repository / "Cargo.lock", dependent)
    cargo_home = Path(os.environ.get("CARGO_HOME", Path.home() / ".cargo"))
    try:
        metadata = run("cargo", "metadata", "--format-version=1", "--filter-platform=host-tuple", cwd=dependent)
        (package,) = (package for package in json.loads(metadata)["packages"] if package["name"] == "mindwire")
        shutil.copytree(Path(package["manifest_path"]).parent, copy, ignore=shutil.ignore_patterns(".git", ".cargo-ok"))
    finally:
        for source in [repository, *cargo_home.glob(f"git/*/{REPOSITORY}-*")]:
            shutil.rmtree(source)
    return copy


def test_install_from_crates_that_are_packaged_from_git(fetched, tmp_path):
    packaged, unpacked, installed = tmp_path / "packaged", tmp_path / "unpacked", tmp_path / "installed"
    run("cargo", "package", "--workspace", "--no-verify", "--locked", "--target-dir", packaged, cwd=fetched)
    shutil.rmtree(fetched)
    for crate in packaged.glob("package/*.crate"):
        with tarfile.open(crate) as archive:
            archive.extractall(unpacked, filter="data")
    crates = {re.sub(r"-\d.*", "", folder.name): folder for folder in unpacked.iterdir()}
    root = crates.pop("mindwire")
    # Stands in for the registry, where the other crates would have been published first.
    patch = tmp_path / "patch.toml"
    patch.write_text("".join(f'patch.crates-io.{name}.path = "{folder}"\n' for name, folder in crates.items()))
    run("cargo", "update", "--workspace", "--config", patch, cwd=root)
    # By name, so this also removes what an earlier install built from another copy of these crates.
    run("cargo", "clean", "--workspace", "--target-dir", TARGET, cwd=ROOT)
    flags = ["--config", patch, "--debug", "--locked", "--root", installed, "--target-dir", TARGET]
    run("cargo", "install", "--path", root, *flags, cwd=tmp_path)
    shutil.rmtree(unpacked)
    assert_dog_world_runs(installed)


def assert_dog_world_runs(installed):
    programs = installed / "bin"
    assert {program.name for program in programs.iterdir()} == {"mindwire", "mind-server", "sim-world"}

    run(programs / "mindwire", "run", "--headless", "--ticks", "600", "--trace", "trace.jsonl", cwd=installed)
    trace = [json.loads(line) for line in (installed / "trace.jsonl").read_text().splitlines()]
    assert {"move_to", "eat"} <= {line["action"].split("(")[0] for line in trace if line["kind"] == "succeeded"}

    environment = {**os.environ, "MINDWIRE_VIEWER": "127.0.0.1:0"}
    with subprocess.Popen(programs / "mindwire", cwd=installed, env=environment, stdout=subprocess.PIPE) as world:
        try:
            assert select.select([world.stdout], [], [], 60)[0], "mindwire printed no address"
            for page in ["sim-world/viewer", "mind-server/inspector"]:
                assert_page_is_whole(re.search(r"http://\S+", world.stdout.readline().decode())[0], ROOT / page)
        finally:
            world.kill()


def assert_page_is_whole(address, page):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    files = [file for file in page.rglob("*.*") if file.suffix in {".html", ".js", ".css", ".svg"}]
    assert page / "index.html" in files
    for file in files:
        with direct.open(urljoin(address, file.relative_to(page).as_posix()), timeout=60) as response:
            assert response.read() == file.read_bytes(), file
