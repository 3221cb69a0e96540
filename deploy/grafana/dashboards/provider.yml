apiVersion: 1
providers:
  - name: pointgate
    type: file
    options:
      path: /etc/grafana/provisioning/dashboards
