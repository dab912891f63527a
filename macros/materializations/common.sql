{# The steps that every materialization here shares. #}

{% macro begin_node() %}
    {% if pre_hooks %}
        {% do run_hooks(pre_hooks, inside_transaction=false) %}
        {% do run_hooks(pre_hooks, inside_transaction=true) %}
    {% endif %}
{% endmacro %}


{# `message` is what dbt prints beside the node: "nothing new", "3 days", "rebuilt". #}
{% macro end_node(message, type='table') %}
    {% set relation = this.incorporate(type=type) %}
    {% do store_raw_result('main', message=message, code='OK', rows_affected=none) %}
    {% if config.get('grants') %}
        {% do apply_grants(relation, config.get('grants'), should_revoke=true) %}
    {% endif %}
    {% if post_hooks %}
        {% do run_hooks(post_hooks, inside_transaction=true) %}
        {% do run_hooks(post_hooks, inside_transaction=false) %}
    {% endif %}
    {{ return({'relations': [relation]}) }}
{% endmacro %}


{% macro is_current(own, logic) %}
    {{ return(own is not none and (own.tag or {}).get('logic') == logic and not should_full_refresh()) }}
{% endmacro %}


{# An empty table for the model's next version, with the columns of its SELECT. #}
{% macro create_scratch(sql, tag, columns=none) %}
    {% if config.get('contract').enforced %}
        {% do get_assert_columns_equivalent(sql) %}
    {% endif %}
    {% set scratch = scratch_for(this) %}
    {% do create_table(
        scratch, columns or describe(narrow(sql, 'false')), order_by=config.get('order_by'),
        partition_by=config.get('partition_by'), tag=tag
    ) %}
    {% do check_in_charge() %}
    {{ return(scratch) }}
{% endmacro %}


{% macro insert_select(relation, sql, where='true') %}
    {% do run('insert into ' ~ relation ~ ' select * from (\n' ~ sql ~ '\n) where ' ~ where ~ '\n'
        ~ adapter.get_model_query_settings(model)) %}
{% endmacro %}


{% macro counted(number, one, many) %}
    {{ return(number ~ ' ' ~ (one if number == 1 else many)) }}
{% endmacro %}
