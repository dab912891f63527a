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


{#
  Whether a key is among those of the rows of `relation` that meet `condition`.
  Hashes are looked up about twice as fast as UUIDs. Another key may pass by chance, with all its rows, so this
  only narrows the work of a query that would be right without it.
#}
{% macro may_be_in(key, relation, condition) -%}
    cityHash64({{ key }}) in (select cityHash64(assumeNotNull({{ key }})) from {{ relation }} where {{ condition }})
{%- endmacro %}
