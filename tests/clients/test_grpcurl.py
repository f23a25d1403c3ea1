"""grpcurl, which knows nothing of Mindwire but what the server's reflection tells it."""

import json
import subprocess

from harness import PATIENCE

SERVICES = ["grpc.health.v1.Health", "mindwire.v1.InspectService", "mindwire.v1.MindService"]


def grpcurl(server, *words, flags=("-plaintext",), data=None):
    data = [] if data is None else ["-d", data]
    command = ["grpcurl", *map(str, flags), *data, server.address, *words]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


def test_it_lists_and_describes_every_service(server):
    listed = grpcurl(server, "list").stdout.split()
    assert set(SERVICES) <= set(listed)
    for service in listed:
        assert f"{service} is a service" in grpcurl(server, "describe", service).stdout
    assert "rpc Attach ( stream" in grpcurl(server, "describe", "mindwire.v1.MindService").stdout
    assert "uint32 unanswered" in grpcurl(server, "describe", "mindwire.v1.BodyFrame").stdout


def test_it_attaches_a_world_and_inspects_over_tls_with_tokens(serve, certificate):
    authority, chain, key = certificate
    server = serve("--tls-cert", chain, "--tls-key", key, "--body-token", "b", "--operator-token", "o")
    tls = ["-cacert", authority]
    hello = json.dumps({"hello": {"protocol_version": 1, "world_id": "park", "token": "b"}})
    attached = grpcurl(server, "mindwire.v1.MindService/Attach", flags=tls, data=hello + '{"frame": {"number": 1}}')
    assert attached.returncode == 0, attached.stderr
    assert '"welcome"' in attached.stdout
    assert '"number": "1"' in attached.stdout

    method = "mindwire.v1.InspectService/ListWorlds"
    assert "Unauthenticated" in grpcurl(server, method, flags=tls).stderr
    assert grpcurl(server, method, flags=[*tls, "-H", "authorization: Bearer o"]).returncode == 0
    assert "SERVING" in grpcurl(server, "grpc.health.v1.Health/Check", flags=tls).stdout
