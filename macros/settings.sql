{# A setting is the dbt var of that name, else CLICKSTREAM_<NAME> in the environment, else the default here. #}
{% macro setting(name) %}
    {% set default = {
        'sources': '',
        'timezone': 'Europe/Samara',
        'kafka': true,
        'topics': {},
        'session_timeout_minutes': 30,
        'max_orphan_share': 0.0,
        'orphan_grace_seconds': 300,
        'provisional_days': 7,
        'funnel_window_days': 7,
        'rfm_as_of': '',
        'currency': '',
        'test_all': false,
        'accept_lost_batches': false,
        'chunk_rows': 1200000,
    }[name] %}
    {% set given = var(name, env_var('CLICKSTREAM_' ~ name | upper, '')) %}
    {% if given is none or given == '' %}
        {{ return(default) }}
    {% endif %}

    {% set text = tojson(given) if given is mapping else given | join(',') if given is sequence and given is not string else given | string | trim %}
    {% set flag = ['true|false|yes|no|on|off|1|0', 'true or false'] %}
    {% set count = ['[1-9][0-9]{0,8}', 'a whole number above 0'] %}
    {% set pattern, expected = {
        'sources': ['[a-z0-9_, ]+', 'a list such as snowplow,segment'],
        'timezone': ['[a-z0-9_+/-]+', 'a zone name such as Europe/Berlin'],
        'kafka': flag,
        'topics': ['[{].*[}]', 'a mapping such as {"hits": "my_hits", "orders": null}'],
        'session_timeout_minutes': ['[1-9][0-9]?|[1-6][0-9][0-9]|7[01][0-9]|720', 'a whole number from 1 to 720'],
        'max_orphan_share': ['0|0?[.][0-9]+|1([.]0*)?|[1-9]([.][0-9]+)?e-[0-9]+', 'a share from 0 to 1, such as 0.01'],
        'orphan_grace_seconds': ['[0-9]{1,9}', 'a whole number'],
        'provisional_days': count,
        'funnel_window_days': ['[1-9]|[1-8][0-9]|90', 'a whole number from 1 to 90'],
        'rfm_as_of': ['20[0-9][0-9]-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])', 'a date such as 2026-03-31'],
        'currency': ['[a-z]{3}', 'a currency code such as EUR'],
        'test_all': flag,
        'accept_lost_batches': flag,
        'chunk_rows': count,
    }[name] %}
    {% if not modules.re.match('(?s)^(?:' ~ pattern ~ ')$', text | lower) %}
        {% do clickstream.refuse("The setting " ~ name ~ " is '" ~ text ~ "', but must be " ~ expected ~ ".") %}
    {% endif %}

    {% if default is boolean %}
        {{ return(text | lower in ['true', 'yes', 'on', '1']) }}
    {% elif default is mapping %}
        {{ return(fromyaml(text)) }}
    {% elif default is float %}
        {{ return(text | float) }}
    {% endif %}
    {{ return(text | int if default is integer else text) }}
{% endmacro %}


{# The reporting zone, as a SQL literal. #}
{% macro zone() %}
    {{ return("'" ~ clickstream.setting('timezone') ~ "'") }}
{% endmacro %}


{% macro refuse(message) %}
    {% do exceptions.raise_compiler_error(message) %}
{% endmacro %}


{# Whether this is a command that builds or tests, rather than one that parses, compiles or shows. #}
{% macro is_writing() %}
    {{ return(execute and flags.WHICH in ['build', 'run', 'seed', 'snapshot', 'test', 'retry']) }}
{% endmacro %}
