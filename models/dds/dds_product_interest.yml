models:
  - name: dds_product_interest
    description: >
      What visitors did with each product. Grain: one row for each `event_date` × `sku`.
    data_tests:
      - equals_rebuild:
          name: dds_product_interest_equals_rebuild
          config: {enabled: "{{ (var('test_all', env_var('CLICKSTREAM_TEST_ALL', '')) | lower in ['true', 'yes', 'on', '1']) | as_bool }}"}
    columns:
      - {name: event_date, description: "{{ doc('event_date') }}"}
      - {name: sku, description: "The product, as the tracker names it."}
      - {name: views, description: "Events that showed the product's page."}
      - {name: carts, description: "Events that added it to a cart."}
