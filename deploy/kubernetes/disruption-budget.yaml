apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pointgate
  labels:
    app.kubernetes.io/name: pointgate
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: pointgate
