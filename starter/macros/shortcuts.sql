{# Lets your models and tests leave out `clickstream.` before the names that a mart uses. #}

{% macro changed(expression) %}{{ return(clickstream.changed(expression)) }}{% endmacro %}

{% macro behind_the_gate(gate=none) %}{{ return(clickstream.behind_the_gate(gate)) }}{% endmacro %}

{% test equals_rebuild(model) %}{{ clickstream.test_equals_rebuild(model) }}{% endtest %}

{% test unique_key(model) %}{{ clickstream.test_unique_key(model, **kwargs) }}{% endtest %}
