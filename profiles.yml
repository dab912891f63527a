clickstream:
  target: default
  outputs:
    default:
      type: clickhouse
      driver: http
      host: "{{ env_var('CLICKHOUSE_HOST', '') or '127.0.0.1' }}"
      port: "{{ (env_var('CLICKHOUSE_PORT', '') or 8123) | as_number }}"
      user: "{{ env_var('CLICKHOUSE_USER', '') or 'default' }}"
      password: "{{ env_var('CLICKHOUSE_PASSWORD', '') }}"
      secure: "{{ (env_var('CLICKHOUSE_SECURE', '') | lower in ['1', 'true', 'yes', 'on']) | as_bool }}"
      cluster: "{{ env_var('CLICKHOUSE_CLUSTER', '') }}"
      schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '')) }}dm"
      # The embedded engine shares the machine with dbt, and each query in flight takes its own memory.
      threads: "{{ (4 if env_var('CLICKHOUSE_HOST', '') else 2) | as_number }}"
      send_receive_timeout: 21600
      # The adapter's probe writes tables before we have checked whose database this is.
      check_exchange: false
      # For your own models and for unit tests. The package's models carry their settings themselves.
      custom_settings:
        # Without it the missing side of an outer join reads 0 and '', not NULL.
        join_use_nulls: 1
        # On ClickHouse Cloud, a query then sees what was written through another replica.
        select_sequential_consistency: 1
        # For the statements that dbt issues itself. The adapter's default, 3, is meant for ClickHouse Cloud.
        alter_sync: 2
        mutations_sync: 2
        max_table_size_to_drop: 0
        # A build runs hundreds of short queries, and compiling them to machine code costs more than it saves.
        compile_expressions: 0
        compile_aggregate_expressions: 0
        compile_sort_description: 0
