# A StatefulSet, so that each world keeps its id, which is its pod's name, and no two pods claim one.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: world
spec:
  replicas: 3
  serviceName: world
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: world
  template:
    metadata:
      labels:
        app.kubernetes.io/name: world
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: world
          image: mindwire
          command: [sim-world]
          env:
            - name: MINDWIRE_SCENARIO
              valueFrom:
                configMapKeyRef: { name: scenario, key: folder }
            - name: MINDWIRE_WORLD_ID
              valueFrom:
                fieldRef: { fieldPath: metadata.name }
            - name: MINDWIRE_TOKEN
              valueFrom:
                secretKeyRef: { name: mindwire, key: body-token }
            - name: MINDWIRE_MIND
              value: http://mind:50051
            - name: MINDWIRE_RESUME
              value: "true"
            # Where `kubectl port-forward` puts it.
            - name: MINDWIRE_INSPECTOR_URL
              value: http://localhost:50051
          ports:
            - name: viewer
              containerPort: 7700
          readinessProbe:
            tcpSocket: { port: viewer }
          livenessProbe:
            httpGet: { path: /, port: viewer }
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: 100m, memory: 64Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
---
apiVersion: v1
kind: Service
metadata:
  name: world
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: world
  ports:
    - name: viewer
      port: 7700
      targetPort: viewer
---
# The viewer has no password, so no pod may reach it. `kubectl port-forward` still does.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: world
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: world
  policyTypes: [Ingress]
