{# For the steps of an ODS model that digs its fields out of nested JSON. #}

{# The first of these keys that a Map(String, String) fills, or ''. #}
{% macro first_of(map, keys) -%}
    multiIf({% for key in keys %}{{ map }}['{{ key }}'] != '', {{ map }}['{{ key }}'], {% endfor %}'')
{%- endmacro %}


{# JSON text inside a message, or its member `key`, as an array or a map of `type`. #}
{% macro read_json(text, type, key=none) -%}
    {%- set wanted = ("'" ~ key ~ "', " if key else '') ~ "'" ~ type ~ "'" -%}
    if(
        empty(JSONExtract({{ text }}, {{ wanted }})) and {{ text }} != '',
        JSONExtract({{ clickstream.repaired(text) }}, {{ wanted }}),
        JSONExtract({{ text }}, {{ wanted }})
    )
{%- endmacro %}


{# An array of maps as the kind `products` wants it. Each other argument lists the keys that may hold a value. #}
{% macro products_in(maps, id, name, category, price, quantity) -%}
    arrayMap(product -> (
        {%- for keys in [id, name, category, price, quantity] %}
        {{ clickstream.first_of('product', keys) }}{{ ',' if not loop.last }}
        {%- endfor %}
    ), {{ maps }})
{%- endmacro %}


{# The contract's columns for an ODS table's `order_id`, `revenue`, `currency` and `products`. #}
{% macro goods_columns() -%}
    arrayFilter(id -> id is not null, [order_id]) as purchase_id,
    arrayResize([revenue], length(purchase_id)) as purchase_revenue,
    arrayResize([ifNull(currency, '')], length(purchase_id)) as purchase_currency
    {%- for name in ['id', 'name', 'category', 'price', 'quantity'] %},
    arrayMap(product -> product.{{ loop.index }}, products) as product_{{ name }}
    {%- endfor %}
{%- endmacro %}
