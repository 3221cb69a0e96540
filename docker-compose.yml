# Three replicas behind HAProxy, watched by Prometheus. See docs/deployment.md.
#
#   docker compose up                      REST on 127.0.0.1:8080, gRPC on :50051, Prometheus on :9090
#   docker compose --profile blobs up      also a proxy that can retry six blobs, on :8090 and :50061
#   docker compose --profile grafana up    also a dashboard on :3000

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: { max-size: 20m, max-file: "3" }

services:
  pointgate:
    <<: *confined
    image: ${POINTGATE_IMAGE:-pointgate:local}
    build:
      context: .
      dockerfile: deploy/Dockerfile
      args:
        RUST_IMAGE: ${RUST_IMAGE:-rust:1.95-slim-trixie}
        RUNTIME_IMAGE: ${RUNTIME_IMAGE:-gcr.io/distroless/cc-debian13}
    environment:
      # For Prometheus. It goes on working once the other ports have tokens or TLS.
      POINTGATE_ADMIN_ADDR: 0.0.0.0:8081
      # The replicas publish no port, so only the stack itself reaches them from Docker's private networks.
      POINTGATE_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
    read_only: true
    # Longer than the drain, so that Docker never cuts it short.
    stop_grace_period: 45s
    deploy:
      replicas: 3
      resources:
        limits:
          # Twice the default 1 GiB in flight, plus 256 MiB.
          memory: 2304M

  proxy: &proxy
    <<: *confined
    image: ${PROXY_IMAGE:-haproxy:3.0}
    read_only: true
    depends_on: [pointgate]
    volumes:
      - ./deploy/haproxy:/usr/local/etc/haproxy:ro
    ports:
      - 127.0.0.1:${HTTP_PORT:-8080}:8080
      - 127.0.0.1:${GRPC_PORT:-50051}:50051

  blob-proxy:
    <<: *proxy
    profiles: [blobs]
    environment:
      # Six blobs are 1.6 MB of JSON. Each request in flight takes a few buffers.
      BUFFER_BYTES: 2097152
      MAX_CONNECTIONS: 128
    ports:
      - 127.0.0.1:${BLOB_HTTP_PORT:-8090}:8080
      - 127.0.0.1:${BLOB_GRPC_PORT:-50061}:50051

  prometheus:
    <<: *confined
    image: ${PROMETHEUS_IMAGE:-prom/prometheus:v2.53.3}
    command: [--config.file=/etc/prometheus/prometheus.yml, --storage.tsdb.path=/prometheus]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:${PROMETHEUS_PORT:-9090}:9090

  grafana:
    <<: *confined
    image: ${GRAFANA_IMAGE:-grafana/grafana:12.1.0}
    profiles: [grafana]
    depends_on: [prometheus]
    environment:
      # Read-only for everyone, with no account that has a default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_DISABLE_LOGIN_FORM: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/provisioning/dashboards/pointgate.json
    volumes:
      - ./deploy/grafana:/etc/grafana/provisioning:ro
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000

volumes:
  prometheus:
