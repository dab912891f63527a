{#
  Whom the messages of a topic are about, good or rejected. They are read from the raw text, as the declaration's
  `person` key says: docs/erasure.md has its rules, and meta_subject_v.yml the columns.
#}
{% macro subjects_of(topic, condition='true', with_time=true) %}
    {%- set kinds, nobody = {}, clickstream.placeholders() -%}
    {%- for kind, fields in topic.get('person', {}).items() if kind != 'time' -%}
        {%- do kinds.update({kind: [fields] if fields is string else fields}) -%}
    {%- endfor -%}
    {%- set is_named = topic.key in kinds.values() | sum(start=[]) -%}
    {%- do kinds.update({topic.raw: [topic.key]}) if topic.key in topic.fields and topic.key not in topic.get('computed', []) and not is_named -%}
    {%- set own = (kinds.items() | rejectattr(0, 'in', ['user', 'cookie']) | selectattr(1, 'eq', [topic.key]) | map(attribute=0) | list + [''])[0] -%}
    {#- Others may share a cookie, so it never takes an order with it. #}
    {%- do kinds.pop('cookie', none) if own == 'order' -%}
    {%- set time = topic.get('person', {}).get('time') or ('{' ~ topic.time ~ '}' if 'time' in topic else '') -%}
    {%- set clock = modules.re.split('[{](.+?)[}]', time or '{' ~ topic.get('received_at', 'received_at') ~ '}') -%}
    {%- set keys = [] -%}
    {%- for field in (kinds.values() | sum(start=[])) + clock[1::2] if field[0] != '/' %}{% do keys.append(topic.get('paths', {}).get(field, field).split('.')[0]) %}{% endfor -%}
    {#- ClickHouse analyses an alias anew wherever it is used, so each step is a subquery. #}
    select
        '{{ topic.raw }}' as table_name,
        * except (tokens),
        arrayFirst(id -> startsWith(id, 'user:'), ids) as user,
        arrayFirst(id -> startsWith(id, 'cookie:'), ids) as cookie,
        arrayFirst(id -> startsWith(id, '{{ own or 'text' }}:'), ids) as own_id,
        arrayFilter(id -> not match(id, '^(user|cookie|order|{{ own or 'text' }}):'), ids) as ties,
        arrayFlatten(arrayMap(
            id -> ['user:' || id, 'cookie:' || id],
            arrayFilter(id -> not arrayExists(named -> endsWith(named, ':' || id), [user, cookie, own_id] || ties), tokens)
        )) as mentions,
        {{ 'true' if time else 'false' }} as has_time
        {%- if with_time %},
        {% for part in clock %}{{ part if loop.index is odd else 'times[' ~ loop.index // 2 ~ ']' }}{% endfor %} as stated,
        {{ 'stated is null' if time else "own_id = ''" if own else 'true' }} as is_undated
        {%- endif %}
    from (
        select
            batch_id,
            delivery_id,
            {%- if with_time %}
            toInt64(ingest_ts) as received,
            arrayMap(
                (text, zone) -> toInt64({{ clickstream.as_time('text', 'zone') }}),
                [{% for field in clock[1::2] %}left({{ clickstream.field_text(topic, field) }}, {{ -3 if topic.fields.get(field) == 'microseconds' else 64 }}){{ ', ' if not loop.last }}{% endfor %}],
                [{% for field in clock[1::2] %}{{ 'sent_zone' if topic.fields.get(field, 'time') == 'time' else "''" }}{{ ', ' if not loop.last }}{% endfor %}]
            ) as times,
            {%- endif %}
            {% for kind, fields in kinds.items() -%}
            {%- set is_list = kind == 'order' and own != kind -%}
            arraySlice(arrayFilter(id -> id != '{{ kind }}:', arrayMap(
                text -> '{{ kind }}:' || {{ clickstream.spelled(kind, 'text', nobody) }},
                arrayFlatten([{% for field in fields -%}
                    arrayMap(list -> {{ clickstream.as_list('list') if is_list else '[list]' }}, [{{ clickstream.field_text(topic, field) }}])
                    {{- ', ' if not loop.last }}{% endfor %}])
            )), 1, {{ 5000 if is_list else 1 }}) ||
            {% endfor -%}
            {{ 'emptyArrayString()' if own else "['text:' || hex(sipHash128(raw))]" }} as ids,
            arrayDistinct(arrayMap(text -> {{ clickstream.mentioned('text') }}, arrayConcat(
                {%- for hint, before, id in clickstream.mention_patterns() %}
                if({{ hint }}, extractAll(raw, {{ clickstream.literal('(?i)(?:' ~ before ~ ')?(' ~ id ~ ')') }}), []){{ ',' if not loop.last }}
                {%- endfor %}
            ))) as tokens
        from (
            select
                *,
                if(timezone in (select time_zone from system.time_zones), toString(timezone), '') as sent_zone,
                JSONExtract(raw, 'Tuple(`{{ keys | unique(true) | join('` String, `') }}` String)') as message,
                startsWith(raw, '{') and message != defaultValueOfArgumentType(message) as is_read
            from {{ topic.raw_relation }}
            where {{ condition }}
        )
    )
{%- endmacro %}


{# A field's text. In a message that is no JSON, its name is searched for. #}
{% macro field_text(topic, field) -%}
    {%- set path = topic.get('paths', {}).get(field, field).split('.') -%}
    {%- set top = 'message.`' ~ path[0] ~ '`' -%}
    {{ return('extract(raw, ' ~ clickstream.literal(field[1:-1]) ~ ')') if field[0] == '/' -}}
    multiIf(
        is_read, {{ 'JSONExtract(' ~ top ~ ', ' ~ (path[1:] + ['String']) | map('tojson') | join(', ') | replace('"', "'") ~ ')' if path[1:] else top }},
        {{ "position(raw, '\\t') > 0, splitByChar('\\t', raw)[" ~ (topic.tsv.index(field) + 1) ~ '],' if field in topic.get('tsv', []) }}
        trim(leading '"' from extract(raw, '(?i)"{{ path[-1] }}"\\s*:\\s*\\[?\\s*(?:null|("[^"]*|[^",}\\]]*))'))
    )
{%- endmacro %}
