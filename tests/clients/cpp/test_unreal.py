"""The C++ body under Unreal's macros. scripts/check provides $MINDWIRE_NEWEST_PROTOC, with gRPC installed beside it."""

import os
import subprocess
from pathlib import Path

from harness import ROOT


def test_the_body_compiles_after_unreals_macros_and_leaves_them_working(tmp_path):
    protoc = Path(os.environ["MINDWIRE_NEWEST_PROTOC"])
    plugin = f"--plugin=protoc-gen-grpc={protoc.with_name('grpc_cpp_plugin')}"
    protos = ["mindwire/v1/messages.proto", "mindwire/v1/service.proto"]
    outputs = [f"--cpp_out={tmp_path}", f"--grpc_out={tmp_path}"]
    subprocess.run([protoc, f"-I{ROOT}/proto", plugin, *outputs, *protos], check=True)
    includes = [f"-I{folder}" for folder in [ROOT / "clients/cpp", tmp_path, protoc.parents[1] / "include"]]
    subprocess.run(["g++", "-std=c++20", "-fsyntax-only", *includes, Path(__file__).with_name("unreal.cc")], check=True)
