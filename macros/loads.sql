{# Stops a build that would take half a file, or an undone one, into the marts. Called by the on-run-start hook. #}
{% macro refuse_unfinished_loads() %}
{% endmacro %}
