# Mind servers on PostgreSQL, and worlds. docs/operations.md says which image and which secret they need.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: mindwire
labels:
  - pairs:
      app.kubernetes.io/part-of: mindwire
resources:
  - namespace.yaml
  - mind.yaml
  - postgres.yaml
  - world.yaml
configMapGenerator:
  - name: scenario
    literals:
      - folder=/scenarios/dog-world
