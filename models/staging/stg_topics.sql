{{ config(alias='topics', tags=['landing'], pre_hook="{{ clickstream.land_topics() }}") }}

-- The pre-hook gives each of these topics its raw table, and a Kafka table with a view that fills it.
{% for topic in declarations() %}
    select
        '{{ topic.topic }}' as topic,
        '{{ topic.raw }}' as raw_table,
        '{{ topic.table }}' as ods_table,
        '{{ topic.source or "" }}' as event_source,
        {{ 'true' if topic.is_on else 'false' }} as is_on
    {{ 'union all' if not loop.last }}
{% endfor %}
