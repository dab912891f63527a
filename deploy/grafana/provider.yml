apiVersion: 1
providers:
  - {name: clickstream, type: file, options: {path: /etc/grafana/dashboards}}
