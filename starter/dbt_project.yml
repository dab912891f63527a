name: shop
version: "1.0.0"
profile: clickstream

clean-targets: [target]
query-comment: null

flags:
  send_anonymous_usage_stats: false
  log_level_file: info
  indirect_selection: buildable

vars:
  # The models of your own sources. See docs/adding-a-source.md in the package.
  source_models: []

seeds:
  # The files in seeds/ take the place of the package's.
  clickstream:
    SEEDS: {}
  shop:
    +schema: ref
    +full_refresh: true
    +pre-hook: "{{ clickstream.check_still_the_writer() }}"
    +engine: "{{ \"ReplicatedMergeTree('/clickhouse/tables/{uuid}/{shard}', '{replica}')\" if target.cluster else 'MergeTree' }}"

data_tests:
  shop:
    +store_failures: true
    +schema: audit

# These judge the package's SQL, which its own CI has done.
unit_tests:
  clickstream:
    +enabled: false
