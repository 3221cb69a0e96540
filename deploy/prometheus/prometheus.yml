global:
  scrape_interval: 5s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # Docker's DNS gives one address for each running replica.
  - job_name: pointgate
    dns_sd_configs:
      - names: [pointgate]
        type: A
        port: 8081
        refresh_interval: 5s

  - job_name: proxy
    static_configs:
      - targets: ["proxy:8404"]
    params:
      # Leaves out the server slots that no replica fills.
      no-maint: [empty]
