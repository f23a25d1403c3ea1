import subprocess
import sys

from harness import ROOT


def test_the_generated_code_is_that_of_the_proto_files():
    subprocess.run([sys.executable, ROOT / "scripts/python_protos.py", "--check"], check=True)
