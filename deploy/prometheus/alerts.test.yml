# promtool test rules alerts.test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a healthy service under ordinary load raises nothing
    interval: 1m
    input_series:
      - { series: 'pointgate_ready{instance="a"}', values: 1x30 }
      - { series: 'pointgate_ready{instance="b"}', values: 1x30 }
      # A restart.
      - { series: 'pointgate_ready{instance="c"}', values: 1x17 0 stale 1x10 }
      - { series: 'up{job="proxy"}', values: 1x30 }
      - { series: pointgate_requests_total, values: 0+6000x30 }
      - { series: pointgate_shed_total, values: 0+30x30 }
      - { series: 'pointgate_queue_seconds_bucket{lane="quick",le="0.128"}', values: 0+6000x30 }
      - { series: 'pointgate_queue_seconds_bucket{lane="quick",le="+Inf"}', values: 0+6000x30 }
      - { series: pointgate_panics_total, values: 0x30 }
      - { series: 'pointgate_rejections_total{reason="not_in_subgroup"}', values: 0+10x30 }
      - { series: 'pointgate_client_rejections_total{client="a"}', values: 0+40x30 }
      - { series: 'pointgate_client_rejections_total{client="b"}', values: 0+40x30 }
      - { series: 'pointgate_invalid_proofs_total{scheme="transactions",reason="not_allowed"}', values: 0+40x30 }
      - { series: pointgate_reload_failed, values: 0x30 }
      - { series: pointgate_dropped_log_lines_total, values: 7x30 }
      - { series: 'pointgate_build_info{backend="ifma"}', values: 1x30 }
      - { series: 'pointgate_build_info{backend="avx2"}', values: 1x30 }
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[30m])
        eval_time: 30m
        exp_samples: []

  - name: a struggling service raises all but the outage
    interval: 1m
    input_series:
      - { series: pointgate_ready, values: 1x30 }
      - { series: 'up{job="proxy"}', values: 0x30 }
      - { series: pointgate_requests_total, values: 0+6000x30 }
      - { series: pointgate_shed_total, values: 0+120x30 }
      - { series: 'pointgate_queue_seconds_bucket{lane="quick",le="0.512"}', values: 0+5000x30 }
      - { series: 'pointgate_queue_seconds_bucket{lane="quick",le="+Inf"}', values: 0+6000x30 }
      - { series: pointgate_panics_total, values: 0x25 1x4 }
      - { series: 'pointgate_rejections_total{reason="not_in_subgroup"}', values: 0+600x30 }
      - { series: 'pointgate_client_rejections_total{client="a"}', values: 0+600x30 }
      # A counter's first value is no increase, and must be noticed too. One that has long been still must not.
      - { series: 'pointgate_invalid_proofs_total{scheme="sp1",reason="unsupported"}', values: _x25 1x4 }
      - { series: 'pointgate_invalid_proofs_total{scheme="anytrust",reason="equation_false"}', values: 1x25 2x4 }
      - { series: 'pointgate_invalid_proofs_total{scheme="plonk",reason="equation_false"}', values: 1x30 }
      - { series: pointgate_reload_failed, values: 1x30 }
      - { series: pointgate_dropped_log_lines_total, values: 0+5x30 }
      - { series: 'pointgate_build_info{backend="adx"}', values: 1x30 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="PointgateReplicaMissing"}', value: 1 }
          - { labels: '{alertname="PointgateProxyDown"}', value: 1 }
          - { labels: '{alertname="PointgateShedding"}', value: 1 }
          - { labels: '{alertname="PointgateSlow"}', value: 1 }
          - { labels: '{alertname="PointgatePanicked"}', value: 1 }
          - { labels: '{alertname="PointgateReloadFailed"}', value: 1 }
          - { labels: '{alertname="PointgateLogDropping"}', value: 1 }
          - { labels: '{alertname="PointgateClientRejected"}', value: 1 }
          - { labels: '{alertname="PointgateForgeries"}', value: 1 }
          - { labels: '{alertname="PointgateBatchRefused"}', value: 2 }
          - { labels: '{alertname="PointgateSlowBackend"}', value: 1 }

  - name: replicas that vanish are an outage
    interval: 1m
    input_series:
      - { series: pointgate_ready, values: 1x2 stale }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - { labels: '{alertname="PointgateDown"}', value: 1 }
