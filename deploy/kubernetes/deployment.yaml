apiVersion: apps/v1
kind: Deployment
metadata:
  name: pointgate
  labels:
    app.kubernetes.io/name: pointgate
spec:
  # No `replicas`: the autoscaler owns that number.
  selector:
    matchLabels:
      app.kubernetes.io/name: pointgate
  strategy:
    rollingUpdate:
      maxUnavailable: 0
      maxSurge: 1
  template:
    metadata:
      labels:
        app.kubernetes.io/name: pointgate
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8081"
    spec:
      automountServiceAccountToken: false
      # Service links are variables named POINTGATE_*, the prefix of the service's own settings.
      enableServiceLinks: false
      # Longer than the drain.
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: pointgate
      containers:
        - name: pointgate
          image: pointgate
          env:
            # The process cannot see a CPU request, and would start a thread for each core of the node.
            - name: POINTGATE_THREADS
              valueFrom:
                resourceFieldRef:
                  resource: requests.cpu
            # For the probes and Prometheus. They go on working once the other ports have tokens or TLS.
            - name: POINTGATE_ADMIN_ADDR
              value: 0.0.0.0:8081
            # Time for every node to drop the pod from its routes.
            - name: POINTGATE_DRAIN_DELAY_MS
              value: "10000"
          ports:
            - name: http
              containerPort: 8080
            - name: grpc
              containerPort: 50051
            - name: admin
              containerPort: 8081
          resources:
            # No CPU limit: throttling would stall the small requests. Memory is twice the default 1 GiB in flight,
            # plus 256 MiB.
            requests:
              cpu: "2"
              memory: 2304Mi
            limits:
              memory: 2304Mi
          readinessProbe:
            httpGet:
              path: /readyz
              port: admin
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet:
              path: /healthz
              port: admin
            periodSeconds: 10
            timeoutSeconds: 3
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
