{{ config(alias='erasure_sql_v') }}
-- depends_on: {{ ref('placeholder_ids') }}

select
    {{ literal(spelled('user', 'text', placeholders())) }} as user_spelling,
    {{ literal(spelled('cookie', 'text', placeholders())) }} as cookie_spelling,
    {{ literal(erasure_hash('id')) }} as id_hash,
    {{ literal(short_hash(erasure_hash('id'))) }} as short_hash
