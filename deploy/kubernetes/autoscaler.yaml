apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: pointgate
  labels:
    app.kubernetes.io/name: pointgate
spec:
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: pointgate
  minReplicas: 3
  maxReplicas: 12
  metrics:
    - type: Resource
      resource:
        name: cpu
        target:
          type: Utilization
          # Two of three replicas can then carry the whole load.
          averageUtilization: 60
