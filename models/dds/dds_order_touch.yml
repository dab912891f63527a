models:
  - name: dds_order_touch
    description: >
      The path to each paid order: the touches of all the buyer's cookies in the 30 days before it. Every attribution
      model reads it. Grain: one row for each `order_id` × `position`.
    columns:
      - {name: order_id, description: "{{ doc('order_id') }}"}
      - {name: order_date, description: "{{ doc('order_date') }}"}
      - {name: user_id, description: "{{ doc('user_id') }}"}
      - {name: is_first_order, description: "Whether this is the user's first paid order. A guest's never is."}
      - {name: position, description: "The touch's place on the path, from 1."}
      - {name: channel, description: "The touch's channel, or `unattributed` for an order with no session."}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: utm_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: is_last_non_direct, description: "Whether it is the last touch that isn't direct, or failing that the last."}
      - {name: paid_revenue, description: "The whole order's paid revenue."}
      - {name: linear_revenue, description: "This touch's equal share of it."}

unit_tests:
  - name: attribution_splits_to_the_cent
    description: >
      The path spans the user's cookies and ends at the order. It leaves out sessions over 30 days old. The odd cent goes
      to the last touch, and an order with no session is unattributed.
    model: dds_order_touch
    given:
      - input: ref('dds_order')
        format: csv
        rows: |
          order_id,user_id,status,order_date,created_at,paid_revenue
          1,ann,paid,2026-02-10,2026-02-10 12:00:00,100.00
          2,,paid,2026-02-10,2026-02-10 12:00:00,5.00
          3,ann,refunded,2026-02-10,2026-02-10 12:00:00,70.00
      - input: ref('dds_purchase')
        format: csv
        rows: |
          order_id,client_id,event_time
          1,laptop,2026-02-10 12:00:00
      - input: ref('dds_identity_map')
        format: csv
        rows: |
          client_id,user_id,is_current
          laptop,ann,true
          phone,ann,true
      - input: ref('dds_touch')
        format: csv
        rows: |
          client_id,touch_time,session_end,channel
          phone,2026-01-11 11:00:00,2026-01-11 11:59:59,display
          phone,2026-01-11 12:40:00,2026-01-11 12:50:00,social
          laptop,2026-02-09 09:00:00,2026-02-09 09:10:00,email
          laptop,2026-02-10 11:50:00,2026-02-10 12:00:00,direct
          laptop,2026-02-10 15:00:00,2026-02-10 15:10:00,affiliate
    expect:
      format: csv
      rows: |
        order_id,position,channel,is_last_non_direct,linear_revenue
        1,1,social,false,33.33
        1,2,email,true,33.33
        1,3,direct,false,33.34
        2,1,unattributed,true,5.00
