models:
  - name: dds_identity_map
    description: >
      Which users have bought from which cookies, from purchases matched to orders. Grain: one row for each
      `client_id` × `user_id`.
    data_tests:
      - unique_key:
          name: dds_identity_map_grain
          arguments: {columns: [client_id, user_id]}
      - references:
          name: dds_identity_map_users_have_orders
          arguments:
            column_name: user_id
            to: ref('dds_order')
            field: user_id
      - references:
          name: dds_identity_map_cookies_have_purchases
          arguments:
            column_name: client_id
            to: ref('dds_purchase')
            field: client_id
    columns:
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: user_id, description: "The backend's id of the buyer."}
      - {name: first_purchase_at, description: "The user's first purchase from this cookie."}
      - {name: last_purchase_at, description: "The user's last purchase from this cookie."}
      - {name: order_count, description: "The user's orders from this cookie."}
      - {name: is_current, description: "Whether this user is the cookie's latest buyer, and so its owner."}

unit_tests:
  - name: a_cookie_belongs_to_its_latest_buyer
    description: Guests and purchases without an order link nothing.
    model: dds_identity_map
    given:
      - input: ref('dds_purchase')
        format: csv
        rows: |
          client_id,order_id,event_time
          family,1,2026-03-01 10:00:00
          family,2,2026-03-02 10:00:00
          phone,3,2026-03-03 10:00:00
          guest,4,2026-03-03 10:00:00
          early,5,2026-03-03 10:00:00
      - input: ref('dds_order')
        format: csv
        rows: |
          order_id,user_id
          1,zoe
          2,ann
          3,zoe
          4,
    expect:
      format: csv
      rows: |
        client_id,user_id,is_current
        family,zoe,false
        family,ann,true
        phone,zoe,true
