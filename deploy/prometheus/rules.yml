# The runbook in docs/operations.md has an entry for each.
groups:
  - name: clickstream
    rules:
      - alert: ClickstreamMetricsDown
        expr: up{job="clickstream"} == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "`clickstream metrics` does not answer."}

      - alert: ClickstreamServerDown
        expr: clickstream_clickhouse_up == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "ClickHouse cannot be used."}

      - alert: ClickstreamBrokerDown
        expr: clickstream_broker_up == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "The Kafka broker cannot be used."}

      - alert: ClickstreamConsumerSick
        expr: clickstream_consumer_healthy == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "The consumer of {{ $labels.topic }} fails."}

      - alert: ClickstreamLagGrows
        expr: clickstream_unread_messages > 10000 and deriv(clickstream_unread_messages[15m]) >= 0
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.topic }} is not catching up."}

      - alert: ClickstreamSourceStale
        expr: >-
          time() - clickstream_last_delivery_timestamp_seconds{topic!="ad_costs"} > 26 * 3600
          or time() - clickstream_last_delivery_timestamp_seconds > 8 * 86400
        labels: {severity: warning}
        annotations: {summary: "Nothing has come to {{ $labels.topic }} for too long."}

      - alert: ClickstreamGateClosed
        expr: clickstream_gate_closed == 1
        labels: {severity: critical}
        annotations: {summary: "The {{ $labels.gate }} gate is closed."}

      - alert: ClickstreamBuildFailed
        expr: clickstream_last_build_nodes{status=~"error|fail"} > 0 unless on (instance) clickstream_gate_closed == 1
        labels: {severity: critical}
        annotations: {summary: "A model or a test of the last build failed."}

      - alert: ClickstreamBuildOverdue
        expr: time() - clickstream_last_build_timestamp_seconds > 26 * 3600
        labels: {severity: critical}
        annotations: {summary: "No build has ended for 26 hours."}

      - alert: ClickstreamAnomaly
        expr: clickstream_anomaly == 1
        labels: {severity: warning}
        annotations: {summary: "The newest day's {{ $labels.metric }} of {{ $labels.source }} is unusual."}
