apiVersion: v1
kind: Namespace
metadata:
  name: mindwire
  labels:
    pod-security.kubernetes.io/enforce: restricted
