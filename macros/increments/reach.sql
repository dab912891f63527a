{#
  A SELECT that looks keys up in all of history does so once for each chunk, which a long history cannot afford.

      where {{ within_reach('received_date', 'event_id', {ref('a'): 'event_date', ref('b'): 'received_date'}) }}

  says that a day matters only if it shares a key with a changed day, in these tables with these day columns.
  It compiles to `true`. Before many chunks, one pass finds how far the keys reach, and each chunk reads only that far.
#}
{% macro within_reach(day, key, tables, condition='true') -%}
    (true /* reach: {{ day }} in {% for table, its_day in tables.items() -%}
        {{ ' union all ' if not loop.first }}select {{ key }} as shared_key, {{ its_day }} as key_day from {{ table }} where {{ condition }}
    {%- endfor %} */)
{%- endmacro %}


{# For each within_reach() of a SELECT: its text, its day, and the spans of the keys that are in several days. #}
{% macro reaches(sql) %}
    {% set found = [] %}
    {% for text, day, keys in modules.re.findall('(?s)(\\(true /\\* reach: (\\S+) in (.+?) \\*/\\))', sql) | unique(true) %}
        {% set spans %}
            select toString(first_day), toString(max(last_day))
            from (
                select min(key_day) as first_day, max(key_day) as last_day from ({{ keys }})
                where shared_key is not null
                group by cityHash64(assumeNotNull(shared_key))
            )
            where first_day < last_day
            group by first_day
            settings max_bytes_before_external_group_by = 100000000, temporary_files_codec = 'NONE'
        {% endset %}
        {% do found.append((text, day, clickstream.fetch(spans) | map('list') | list)) %}
    {% endfor %}
    {{ return(found) }}
{% endmacro %}


{# Let each within_reach() pass these days, which are sorted and meet `condition`, and the spans that touch them. #}
{% macro narrow_reach(sql, reaches, days, condition) %}
    {% set narrowed = namespace(sql=sql) %}
    {% for text, day, spans in reaches %}
        {% set ends = spans | selectattr(0, 'le', days[-1]) | selectattr(1, 'ge', days[0]) | sum(start=[]) %}
        {% set passed = condition ~ (" or @ between '" ~ ends | min ~ "' and '" ~ ends | max ~ "'" if ends else '') %}
        {% set narrowed.sql = narrowed.sql.replace(text, '(' ~ passed | replace('@', day) ~ ')') %}
    {% endfor %}
    {{ return(narrowed.sql) }}
{% endmacro %}
