"""Generates the Python package's protobuf code from the .proto files. Run it as `scripts/python-protos`.

The code is committed, so installing the package needs no compiler. `--check` fails if it is out of date.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGE = ROOT / "clients/python/src/mindwire/v1"
# protoc makes its code refuse every runtime older than itself, which would tie each game to our protobuf and grpcio.
# The code needs nothing that new, and tests/clients/python runs it on the oldest versions that the package allows.
VERSION_GATES = [
    r"from google\.protobuf import runtime_version as _runtime_version\n",
    r"_runtime_version\.ValidateProtobufRuntimeVersion\(.*?\n\)\n",
    r"GRPC_GENERATED_VERSION = .*?raise RuntimeError\(.*?\n    \)\n",
]


def protoc(*arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "grpc_tools.protoc", *arguments], cwd=ROOT / "proto", check=True)


def generate() -> dict[str, str]:
    sources = sorted((ROOT / "proto/mindwire/v1").glob("*.proto"))
    names = [f"mindwire/v1/{source.name}" for source in sources]
    services = [name for name, source in zip(names, sources, strict=True) if "\nservice " in source.read_text()]
    with tempfile.TemporaryDirectory() as out:
        # By way of descriptors, which have no comments: rewording one then changes no code.
        protoc("-I.", "--include_imports", f"--descriptor_set_out={out}/all", *names)
        protoc(f"--descriptor_set_in={out}/all", f"--python_out={out}", f"--pyi_out={out}", *names)
        protoc(f"--descriptor_set_in={out}/all", f"--grpc_python_out={out}", *services)
        files = {path.name: path.read_text() for path in Path(out, "mindwire/v1").iterdir()}
    return {name: re.sub("|".join(VERSION_GATES), "", code, flags=re.DOTALL) for name, code in files.items()}


def main() -> None:
    wanted = generate()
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
