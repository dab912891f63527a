{# The audits hang on this model too, so that a failed one holds back the marts and leaves the quality tables. #}
{% do [ref('ods_delivery_daily'), ref('ods_key_daily')] %}
{% do [ref('dds_session'), ref('dds_order'), ref('dds_identity_map')] %}
{% for table in ods_tables() %}{% do ref('ods_' ~ table ~ '_errors') %}{% endfor %}

select
    event_date,
    events,
    orphan_events,
    orphan_events / events as orphan_share,
    toBool(event_date in (select event_date from {{ ref('accepted_orphan_days') }})) as is_accepted,
    toBool({{ is_too_many('orphan_events', 'events') }} and not is_accepted) as is_over_limit
from {{ ref('dds_event_daily') }}
where source = 'tracker'
