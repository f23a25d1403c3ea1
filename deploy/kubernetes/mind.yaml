apiVersion: apps/v1
kind: Deployment
metadata:
  name: mind
spec:
  replicas: 3
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: mind
  template:
    metadata:
      labels:
        app.kubernetes.io/name: mind
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: mind
      containers:
        - name: mind
          image: mindwire
          command: [mind-server]
          env:
            - name: MINDWIRE_MINDS
              valueFrom:
                configMapKeyRef: { name: scenario, key: folder }
            - name: MINDWIRE_BODY_TOKEN
              valueFrom:
                secretKeyRef: { name: mindwire, key: body-token }
            - name: MINDWIRE_OPERATOR_TOKEN
              valueFrom:
                secretKeyRef: { name: mindwire, key: operator-token }
            - name: PGPASSWORD
              valueFrom:
                secretKeyRef: { name: mindwire, key: postgres-password }
            - name: MINDWIRE_STORE
              value: postgres://mindwire@postgres/mindwire
            - name: MINDWIRE_ALLOW_HOST
              value: mind,mind.mindwire,mind.mindwire.svc,mind.mindwire.svc.cluster.local
          ports:
            - name: mind
              containerPort: 50051
          readinessProbe:
            httpGet: { path: /healthz, port: mind }
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: mind }
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: { cpu: 250m, memory: 128Mi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
---
apiVersion: v1
kind: Service
metadata:
  name: mind
spec:
  selector:
    app.kubernetes.io/name: mind
  # A body that dials again finds its world still in memory.
  sessionAffinity: ClientIP
  ports:
    - name: mind
      port: 50051
      targetPort: mind
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: mind
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: mind
