models:
  - name: dds_identity_map
    description: >
      Who has used each cookie: its buyers, from purchases matched to orders, and its logins. A login that met exactly
      one buyer is read as that buyer. Grain: one row for each `client_id` × `user_id`.
    data_tests:
      - unique_key:
          name: dds_identity_map_grain
          arguments: {columns: [client_id, user_id]}
    columns:
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: user_id, description: "The backend's id of the buyer, or a login that met no buyer, or several."}
      - {name: first_purchase_at, description: "The user's first purchase from this cookie."}
      - {name: last_purchase_at, description: "The user's last purchase from this cookie."}
      - {name: order_count, description: "The user's orders from this cookie."}
      - {name: is_current, description: "Whether this user owns the cookie: its latest buyer, else its latest login."}
      - {name: last_login_at, description: "The cookie's last event under this user's login."}

unit_tests:
  - name: a_cookie_belongs_to_its_latest_buyer
    description: Guests and purchases without an order link nothing.
    model: dds_identity_map
    given:
      - {input: ref('dds_login'), rows: []}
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
          order_id,user_id,is_test
          1,zoe,false
          2,ann,false
          3,zoe,false
          4,,false
    expect:
      format: csv
      rows: |
        client_id,user_id,is_current
        family,zoe,false
        family,ann,true
        phone,zoe,true
