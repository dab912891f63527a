global:
  scrape_interval: 30s
  # A broker that is down takes 8 seconds to tell.
  scrape_timeout: 25s
  evaluation_interval: 30s

rule_files: [rules.yml]

scrape_configs:
  - job_name: clickstream
    static_configs:
      - targets: ["metrics:9464"]
