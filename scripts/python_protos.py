"""Generates the Python package's protobuf code from the .proto files. Run it as `scripts/python-protos`.

The code is committed, so installing the package needs no compiler. `--check` fails if it is out of date.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "clients/python/src/mindwire/v1"
# Protobuf never supports code on a runtime that is older than its protoc, while Python's newest runtime (7.37) supports
# code from 3.20 on. So this is the protoc of the oldest runtime that the package allows, protobuf 4.21.12.
VERSION = "libprotoc 3.21.12"


def find_protoc() -> Path:
    """Gives $MINDWIRE_PROTOC, or else the one on the PATH. gRPC's plugin is beside it."""
    found = shutil.which(os.environ.get("MINDWIRE_PROTOC", "protoc"))
    if not found or subprocess.check_output([found, "--version"], text=True).strip() != VERSION:
        sys.exit(f"error: this needs {VERSION}: run scripts/python-protos, which installs it")
    return Path(found).absolute()


def generate(program: Path) -> dict[str, str]:
    def protoc(*arguments: str) -> None:
        subprocess.run([program, *arguments], cwd=ROOT / "proto", check=True)

    plugin = f"--plugin=protoc-gen-grpc_python={program.with_name('grpc_python_plugin')}"
    sources = sorted((ROOT / "proto/mindwire/v1").glob("*.proto"))
    names = [f"mindwire/v1/{source.name}" for source in sources]
    services = [name for name, source in zip(names, sources, strict=True) if "\nservice " in source.read_text()]
    with tempfile.TemporaryDirectory() as out:
        # By way of descriptors, which have no comments: rewording one then changes no code.
        protoc("-I.", "--include_imports", f"--descriptor_set_out={out}/all", *names)
        protoc(f"--descriptor_set_in={out}/all", f"--python_out={out}", f"--pyi_out={out}", *names)
        protoc(f"--descriptor_set_in={out}/all", plugin, f"--grpc_python_out={out}", *services)
        return {path.name: path.read_text() for path in Path(out, "mindwire/v1").iterdir()}


def main() -> None:
    wanted = generate(find_protoc())
    found = {path.name: path.read_text() for path in PACKAGE.glob("*_pb2*")}
    stale = sorted(name for name in wanted.keys() | found.keys() if wanted.get(name) != found.get(name))
    if stale and "--check" in sys.argv:
        sys.exit(f"error: {', '.join(stale)} in {PACKAGE} differ from the .proto files: run scripts/python-protos")
    for name in stale:
        if name in wanted:
            (PACKAGE / name).write_text(wanted[name])
        else:
            (PACKAGE / name).unlink()


if __name__ == "__main__":
    main()
