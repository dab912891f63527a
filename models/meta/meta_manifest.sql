{{ config(alias='manifest', materialized='stored', engine='ReplacingMergeTree(recorded_at)', order_by='day') }}

select
    toUInt16(0) as day,
    toDate(0) as date,
    false as finished,
    '' as profile,
    '' as incidents,
    toDateTime(0, 'UTC') as left_bound,
    toDateTime(0, 'UTC') as right_bound,
    CAST([], 'Array(Tuple(topic String, messages UInt64, checksum UInt64))') as messages_by_topic,
    CAST([], 'Array(Tuple(event_date Date, events UInt64, checksum UInt64))') as events_by_date,
    toUInt64(0) as visits,
    toUInt64(0) as new_visitors,
    toUInt64(0) as new_users,
    CAST([], 'Array(Tuple(client_md5 String, midnight DateTime, events UInt32))') as midnight_visits,
    '' as content_hash,
    CAST([], 'Array(Tuple(kind String, date Date, size UInt64, checksum UInt64))') as facts,
    now64(6, 'UTC') as recorded_at
where false
