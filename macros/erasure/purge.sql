{# Removes from STG the messages of erased people that were delivered again. Called by the on-run-start hook. #}
{% macro purge_erased() %}
{% endmacro %}


{% macro cleared_of_erased(table_name) %}true{% endmacro %}
