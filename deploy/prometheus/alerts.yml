groups:
  - name: pointgate
    rules:
      # A replica that dies leaves DNS, and with it the list of targets. So count the living, not `up == 0`.
      - alert: PointgateDown
        expr: (sum(pointgate_ready) or vector(0)) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No replica is ready.

      - alert: PointgateReplicaMissing
        expr: 0 < sum(pointgate_ready) < 3
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Fewer than three replicas are ready.

      - alert: PointgateProxyDown
        expr: up{job="proxy"} == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: The proxy does not answer.

      - alert: PointgateShedding
        expr: sum(rate(pointgate_shed_total[5m])) > 0.01 * sum(rate(pointgate_requests_total[5m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than 1% of requests are refused for lack of room. Add replicas.

      - alert: PointgateSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(pointgate_queue_seconds_bucket{lane="quick"}[5m]))) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Small requests wait more than 250 ms for a thread. Add replicas.

      - alert: PointgatePanicked
        expr: sum(increase(pointgate_panics_total[15m])) > 0
        labels: { severity: critical }
        annotations:
          summary: A request hit a bug and got no verdict. The replica's log has the cause.

      - alert: PointgateReloadFailed
        expr: max(pointgate_reload_failed) > 0
        labels: { severity: warning }
        annotations:
          summary: A replica could not reload a file, and may now refuse tokens, certificates or keys. Its log has the cause.

      - alert: PointgateLogDropping
        expr: sum(rate(pointgate_dropped_log_lines_total[5m])) > 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Log lines are dropped, because standard error is read too slowly.

      - alert: PointgateClientRejected
        expr: sum by (client) (rate(pointgate_client_rejections_total[5m])) > 1
        for: 5m
        labels: { severity: info }
        annotations:
          summary: The client {{ $labels.client }} keeps sending invalid items. The log has the reasons.

      - alert: PointgateForgeries
        expr: sum(rate(pointgate_rejections_total{reason="not_in_subgroup"}[5m])) > 1
        for: 5m
        labels: { severity: info }
        annotations:
          summary: Someone keeps sending points outside the subgroup. They are refused, at a higher cost than good ones.

      # Anyone may send a bad transaction or signature. These come from a beacon node, a committee or a prover.
      - alert: PointgateBatchRefused
        expr: >
          sum by (scheme, reason) (
            pointgate_invalid_proofs_total{scheme=~"blob-commitments|eigenlayer|anytrust|groth16|plonk|sp1|risc0"} > 0
              unless pointgate_invalid_proofs_total offset 15m
            or increase(pointgate_invalid_proofs_total{scheme=~"blob-commitments|eigenlayer|anytrust|groth16|plonk|sp1|risc0"}[15m]) > 0
          )
        labels: { severity: warning }
        annotations:
          summary: An item of {{ $labels.scheme }} was refused as {{ $labels.reason }}. If it is unsupported, upgrade pointgate.

      - alert: PointgateSlowBackend
        expr: count(pointgate_build_info{backend=~"adx|portable"}) > 0
        for: 15m
        labels: { severity: info }
        annotations:
          summary: A replica uses no vector instructions, and so has a fraction of the capacity. Check its CPU and --backend.
