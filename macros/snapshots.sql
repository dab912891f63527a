{# dbt's `check` strategy, with the text that these histories have always had as a version's id. The adapter's is a number. #}
{% macro snapshot_check_with_text_id_strategy(node, snapshotted, current, model_config, exists) %}
    {% set strategy = snapshot_check_strategy(node, snapshotted, current, model_config, exists) %}
    {{ return(dict(strategy, scd_id="assumeNotNull(lower(hex(MD5(toString(" ~ strategy.unique_key ~ ") || '" ~ invocation_id ~ "'))))")) }}
{% endmacro %}


{# Configures one of our snapshots. With a Nullable key, dbt's outer joins are right without join_use_nulls. #}
{% macro history_table(key, check_cols) %}
    {%- do config(
        strategy='clickstream.check_with_text_id', unique_key='toNullable(' ~ key ~ ')', check_cols=check_cols, hard_deletes='invalidate',
        engine=clickstream.table_engine(), settings={'replicated_deduplication_window': 0}, full_refresh=false,
        pre_hook="{{ clickstream.check_still_the_writer() }}",
    ) -%}
{% endmacro %}
