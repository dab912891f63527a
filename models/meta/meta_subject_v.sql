{{ config(alias='subject_v') }}
-- depends_on: {{ ref('placeholder_ids') }}
-- depends_on: {{ ref('stg_topics') }}

with messages as (
    {% for topic in declarations() %}
        {{ 'union all' if not loop.first }}
        {{ subjects_of(topic, with_time=false) }}
    {% endfor %}
)

select * from messages
