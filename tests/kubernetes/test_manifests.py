"""What kustomize makes of deploy/kubernetes. No cluster runs it."""

import re
import subprocess
from pathlib import Path

import kubernetes_validate
import pytest
import yaml

ROOT = Path(__file__).resolve().parents[2]
KUBERNETES = "1.34"
WORKLOADS = [("Deployment", "mind"), ("StatefulSet", "world"), ("StatefulSet", "postgres")]


def build(folder):
    built = subprocess.run(["kustomize", "build", folder], text=True, capture_output=True)
    assert (built.returncode, built.stderr) == (0, "")
    return {(item["kind"], item["metadata"]["name"]): item for item in yaml.safe_load_all(built.stdout)}


@pytest.fixture(scope="module")
def objects():
    return build(ROOT / "deploy/kubernetes")


def pod(objects, workload):
    return objects[workload]["spec"]["template"]


def container(objects, workload):
    (only,) = pod(objects, workload)["spec"]["containers"]
    return only


def variables(objects):
    return [variable for workload in WORKLOADS for variable in container(objects, workload)["env"]]


def test_every_object_fits_its_schema(objects):
    assert {key for key in objects if key[0] in ("Deployment", "StatefulSet")} == set(WORKLOADS)
    for (kind, _), item in objects.items():
        kubernetes_validate.validate(item, KUBERNETES, strict=True)
        assert kind == "Namespace" or item["metadata"]["namespace"] == "mindwire"


@pytest.mark.parametrize("workload", WORKLOADS)
def test_a_pod_is_restricted_limited_and_probed(objects, workload):
    spec, program = pod(objects, workload)["spec"], container(objects, workload)
    assert spec["securityContext"]["runAsNonRoot"]
    assert spec["securityContext"]["seccompProfile"] == {"type": "RuntimeDefault"}
    assert not spec["automountServiceAccountToken"]
    assert program["securityContext"] == {
        "allowPrivilegeEscalation": False,
        "readOnlyRootFilesystem": True,
        "capabilities": {"drop": ["ALL"]},
    }
    assert program["resources"]["limits"]["memory"]
    for probe in program["readinessProbe"], program["livenessProbe"]:
        asks = probe.get("httpGet") or probe.get("tcpSocket")
        assert "exec" in probe or asks["port"] == program["ports"][0]["name"]


def test_each_selector_finds_the_pods_of_its_name_and_no_others(objects):
    for (kind, name), item in objects.items():
        if kind in ("Namespace", "ConfigMap"):
            continue
        selector = item["spec"].get("selector") or item["spec"]["podSelector"]
        labels = selector.get("matchLabels", selector).items()
        (found,) = [
            workload for workload in WORKLOADS if labels <= pod(objects, workload)["metadata"]["labels"].items()
        ]
        assert found[1] == name
        if kind == "Service":
            (port,), (own,) = item["spec"]["ports"], container(objects, found)["ports"]
            assert (port["targetPort"], port["port"]) == (own["name"], own["containerPort"])


def test_mind_servers_leave_one_at_a_time(objects):
    mind = objects["Deployment", "mind"]["spec"]
    assert mind["replicas"] > 1
    assert mind["strategy"]["rollingUpdate"]["maxUnavailable"] == 0
    assert objects["PodDisruptionBudget", "mind"]["spec"]["maxUnavailable"] == 1


def test_secrets_come_from_the_one_that_the_manual_has_the_operator_make(objects):
    assert not [key for key in objects if key[0] == "Secret"]
    secret = [variable for variable in variables(objects) if re.search("TOKEN|PASSWORD", variable["name"])]
    references = [variable["valueFrom"]["secretKeyRef"] for variable in secret]
    assert {reference["name"] for reference in references} == {"mindwire"}
    made = re.findall(r"--from-literal ([\w-]+)=", (ROOT / "docs/operations.md").read_text())
    assert {reference["key"] for reference in references} == set(made)
    assert "MINDWIRE_ALLOW_ANONYMOUS" not in [variable["name"] for variable in variables(objects)]


def test_each_variable_is_one_that_the_programs_read(objects):
    sources = "".join(file.read_text() for file in (ROOT / "src").rglob("*.rs"))
    for variable in variables(objects):
        if variable["name"].startswith("MINDWIRE_"):
            assert f'env = "{variable["name"]}"' in sources
        if setting := variable.get("valueFrom", {}).get("configMapKeyRef"):
            folder = objects["ConfigMap", setting["name"]]["data"][setting["key"]]
            assert (ROOT / folder.lstrip("/") / "world.toml").is_file()
