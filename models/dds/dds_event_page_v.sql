{{ config(alias='event_page_v') }}

{% set tags = ['utm_source', 'utm_medium', 'utm_campaign', 'utm_content', 'utm_term'] %}

with {{ private_pattern() }} as private_pattern,

-- A function of one LowCardinality column runs once for each distinct value, so addresses are made such columns.
events as (
    select
        *,
        toLowCardinality(coalesce(nullIf(url, ''), url_path)) as address,
        toLowCardinality(ifNull(url, '')) as page_url,
        toLowCardinality(ifNull(referer, '')) as referer_url
    from {{ ref('dds_source_event_v') }}
),

-- path() and domain() are of no use here: they misread `https://shop.example?next=/cart` and `http://localhost`.
split as (
    select
        *,
        {% for name in ['page', 'referer'] %}
            lowerUTF8(toValidUTF8(decodeURLComponent(extract(
                {{ name }}_url, '^(?:[\\w+.-]*:?//)?(?:[^/?#]*@)?(\\[[^\\]]*|[^/?#:]*)'
            )))) as {{ name }}_host,
        {% endfor %}
        page_host || './.' || referer_host as hosts,
        toLowCardinality(extract(page_url, '(?s)[?#].*')) as parameters,
        trimRight(if(
            page_url = '',
            extract(address, '^[^?#]*'),
            extract(page_url, '^(?:[\\w+.-]*:?//)?[^/?#]*([^?#]*)')
        ), '/') || replaceRegexpOne(extract(address, '#!?(/[^?#]*[^/?#])'), '^/', '/#/') as encoded_path
    from events
),

-- Punycode (RFC 3492), for labels such as `xn--p1ai`; chDB has no idnaDecode(). Each digit either adds to a distance
-- or ends it and inserts a letter. The state is (letters, code point, place, distance, weight, level, last spread).
unicode as (
    select
        *,
        splitByString('./.', arrayStringConcat(arrayMap(
            label -> arrayStringConcat(tupleElement(arrayFold(
                (state, letter) -> if(
                    -- The digits are a to z, then 0 to 9.
                    (if(letter < 'a', ascii(letter) - 22, ascii(letter) - 97) as digit)
                    >= (least(greatest(state.6 - toInt64(multiIf(
                        state.7 < 456, 36 - 1368 / (state.7 + 38),
                        state.7 < 15960, 72 - 1368 / (intDiv(state.7, 35) + 38),
                        108 - 1368 / (intDiv(state.7, 1225) + 38)
                    )), 1), 26) as threshold),
                    (
                        state.1, state.2, state.3, (state.4 + digit * state.5 as distance),
                        state.5 * (36 - threshold), state.6 + 36, state.7
                    ),
                    (
                        arraySlice(state.1, 1, ((state.3 + distance) % (length(state.1) + 1 as size) as place))
                        || [decodeXMLComponent(concat('&#', (state.2 + intDiv(state.3 + distance, size) as code), ';'))]
                        || arraySlice(state.1, place + 1),
                        code, place + 1, 0, 1, 36, intDiv(intDiv(distance, if(state.3 = 0, 700, 2)) * (size + 1), size)
                    )
                ),
                extractAll(extract(label, '^xn--(?:.*-)?(.*)'), '.'),
                cast(
                    (extractAll(replaceRegexpOne(label, '^xn--(?:(.*)-)?.*', '\\1'), '.'), 128, 0, 0, 1, -36, 0),
                    'Tuple(Array(String), Int64, Int64, Int64, Int64, Int64, Int64)'
                )
            ), 1)),
            splitByChar('.', if(hosts like '%xn--%' and length(hosts) < 512, hosts, ''))
        ), '.')) as decoded_hosts
    from split
),

tidied as (
    select
        *,
        {% for name in ['page', 'referer'] %}
            replaceRegexpAll(
                toLowCardinality(if(length(decoded_hosts) = 2, decoded_hosts[{{ loop.index }}], {{ name }}_host)),
                '^www\\.|\\.$', ''
            ) as {{ name }}_site,
        {% endfor %}
        {% for tag in tags %}
            toLowCardinality(coalesce(
                nullIf(trimBoth({{ tag }}), ''), extract(parameters, '(?i)[?&#]{{ tag }}=([^&#]*)')
            )) as sent_{{ tag }},
        {% endfor %}
        -- A path in another encoding than UTF-8 stays as it was sent.
        toLowCardinality(multiIf(
            address is null, null,
            encoded_path = '', '/',
            isValidUTF8(decodeURLComponent(encoded_path)), decodeURLComponent(encoded_path),
            encoded_path
        )) as decoded_path
    from unicode
)

select
    * except (
        {{ tags | join(', ') }}, sent_{{ tags | join(', sent_') }},
        site, url_path, address, page_url, referer_url,
        page_host, referer_host, hosts, encoded_path, decoded_hosts, decoded_path, page_site
    ),
    {% for tag in tags %}
        {% set type = 'Nullable(String)' if tag == 'utm_term' else 'LowCardinality(Nullable(String))' %}
        cast({{ as_tag('sent_' ~ tag) }}, '{{ type }}') as {{ tag }},
    {% endfor %}
    toLowCardinality(coalesce(nullIf(page_site, ''), tidied.site)) as site,
    {{ redacted('decoded_path') }} as url_path
from tidied
