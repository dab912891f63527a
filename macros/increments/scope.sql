{#
  The one thing a model says about increments: `where {{ changed('event_date') }}`.

  It compiles to `true`, so the compiled model is the SELECT of a full rebuild, and unit tests run it as
  it is. The materialization narrows it to the days or batches that need work.
#}
{% macro changed(expression) -%}
    (true /* changed: {{ expression }} */)
{%- endmacro %}


{# In `condition`, @ stands for the expression given to changed(). #}
{% macro narrow(sql, condition) %}
    {{ return(modules.re.sub(
        '\\(true /\\* changed: (.+?) \\*/\\)', '(' ~ condition | replace('@', '(\\1)') ~ ')', sql
    )) }}
{% endmacro %}
