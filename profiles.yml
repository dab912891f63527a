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
      schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '')) }}meta"
      # The embedded engine shares the machine with dbt, and each query in flight takes its own memory.
      threads: "{{ (4 if env_var('CLICKHOUSE_HOST', '') else 2) | as_number }}"
      send_receive_timeout: 21600
      # The adapter's probe writes tables before we have checked whose database this is.
      check_exchange: false
      custom_settings:
        # Without it the missing side of an outer join reads 0 and '', not NULL.
        join_use_nulls: 1
        # A backfill writes hundreds of days in one block.
        max_partitions_per_insert_block: 0
        # A write must be done when it returns, and a repeated one must not be taken for a retry.
        async_insert: 0
        insert_deduplicate: 0
        # A build runs hundreds of short queries, and compiling them to machine code costs more than it saves.
        compile_expressions: 0
        compile_aggregate_expressions: 0
        compile_sort_description: 0
        # FINAL reads each day as a stream of its own. Past this much memory every stream takes 256 hash tables,
        # and with the default of 50 MB a backfill of 400 days spills to disk.
        group_by_two_level_threshold_bytes: 400000000
        # A rebuild drops the table it replaces, however large, and even from under a dictionary.
        max_table_size_to_drop: 0
        max_partition_size_to_drop: 0
        check_table_dependencies: 0
