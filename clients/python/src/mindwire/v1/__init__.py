"""The protocol's messages and gRPC stubs, generated from the .proto files by scripts/python_protos.py."""
