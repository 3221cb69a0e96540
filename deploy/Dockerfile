# Build from the repository's root: docker build -f deploy/Dockerfile -t pointgate .
ARG RUST_IMAGE=rust:1.95-slim-trixie
ARG RUNTIME_IMAGE=gcr.io/distroless/cc-debian13

# All but the program. deploy/image stops here, and adds one that is already built.
FROM ${RUNTIME_IMAGE} AS runtime
# Numeric, so that Kubernetes can verify runAsNonRoot.
USER 65532:65532
ENV POINTGATE_HTTP_ADDR=0.0.0.0:8080 POINTGATE_GRPC_ADDR=0.0.0.0:50051
EXPOSE 8080 50051
HEALTHCHECK --interval=5s --timeout=3s --start-period=5s CMD ["/usr/local/bin/pointgate", "health"]
ENTRYPOINT ["/usr/local/bin/pointgate"]
CMD ["serve"]

FROM ${RUST_IMAGE} AS build
WORKDIR /source
COPY . .
# No target-cpu flag: the binary picks its back end on the CPU that runs it.
RUN cargo install --locked --path cli --root /install && rm -rf target

FROM runtime
COPY --from=build /install/bin/pointgate /usr/local/bin/pointgate
