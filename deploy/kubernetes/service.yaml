apiVersion: v1
kind: Service
metadata:
  name: pointgate
  labels:
    app.kubernetes.io/name: pointgate
spec:
  selector:
    app.kubernetes.io/name: pointgate
  ports:
    - name: http
      port: 8080
      targetPort: http
      appProtocol: http
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: kubernetes.io/h2c
---
# A cluster IP balances connections, and a gRPC client keeps one. This name resolves to every ready pod, for clients
# and proxies that balance each request.
apiVersion: v1
kind: Service
metadata:
  name: pointgate-pods
  labels:
    app.kubernetes.io/name: pointgate
spec:
  clusterIP: None
  selector:
    app.kubernetes.io/name: pointgate
  ports:
    - name: grpc
      port: 50051
      targetPort: grpc
      appProtocol: kubernetes.io/h2c
