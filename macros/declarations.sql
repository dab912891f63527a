{# The declared topics: each dbt source whose `meta` has one. docs/adding-a-source.md has the keys. #}
{% macro declarations() %}
    {% set found = [] %}
    {% set wanted = clickstream.setting('sources').replace(',', ' ').split() %}
    {% for node in graph.get('sources', {}).values() if 'topic' in node.config.meta and 'fields' in node.config.meta %}
        {% set meta = node.config.meta %}
        {% set source = meta.get('events', {}).get('source') or meta.get('part_of') %}
        {% set ods = '`' ~ clickstream.layer('ods') ~ '`.`' ~ meta.table %}
        {% do found.append(dict(
            meta, id=node.unique_id, source=source, is_on=not (source and wanted) or source in wanted,
            day=meta.get('day', 'event_date' if 'time' in meta else 'received_date'),
            raw=node.identifier, raw_relation=node.relation_name,
            ods_relation=ods ~ '`', log_relation=ods ~ '_deliveries`', accounting_relation=ods ~ '_accounting`',
            current_relation=ods ~ '_v`', errors_relation=ods ~ '_errors`',
        )) %}
    {% endfor %}
    {{ return(found | sort(attribute='topic')) }}
{% endmacro %}


{# The declaration that an ODS model reads. #}
{% macro declaration_of(node) %}
    {% set topic = clickstream.declarations() | selectattr('id', 'in', node.depends_on.nodes) | first %}
    {% if not topic or topic.table != node.alias %}
        {% do clickstream.refuse(node.name ~ " must read one declared source, whose `table` is '" ~ node.alias ~ "'.") %}
    {% endif %}
    {{ return(topic) }}
{% endmacro %}


{# dbt learns a model's parents before it has read any declaration, so a model of all sources names them by var. #}
{% macro after_sources(layer='') %}
    {%- for name in var('built_in_source_models') if name.startswith(layer) %}{% do ref(name) %}{% endfor -%}
    {%- for name in var('source_models', []) %}{% do ref(name) %}{% endfor -%}
{% endmacro %}


{# Each key's winning delivery in an ODS model: the view that the model keeps beside its table. #}
{% macro current_rows(name) %}
    {% set table = ref(name) %}
    {{ return(table if table.is_cte or not execute else table.replace_path(identifier=table.identifier ~ '_v')) }}
{% endmacro %}


{# A layer's database, as the project's own naming has made it. #}
{% macro layer(name) %}
    {% if not execute %}
        {{ return(name) }}
    {% elif name == 'stg' %}
        {{ return(graph.sources['source.clickstream.stg.orders_raw'].schema) }}
    {% endif %}
    {{ return(name.join(graph.nodes['model.clickstream.meta_load'].schema.rsplit('meta', 1))) }}
{% endmacro %}


{% macro our_databases() %}
    {% set names = [] %}
    {% for name in ['meta', 'stg', 'ods', 'dds', 'dm', 'ref', 'history', 'audit'] %}
        {% do names.append(clickstream.layer(name)) %}
    {% endfor %}
    {{ return(names) }}
{% endmacro %}


{# A table of the bookkeeping database, which hooks need before any model has run. #}
{% macro meta_table(name) %}
    {{ return('`' ~ clickstream.layer('meta') ~ '`.`' ~ name ~ '`') }}
{% endmacro %}
