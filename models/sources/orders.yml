sources:
  - name: stg
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '' if target.schema == 'dm' else target.schema ~ '_')) }}stg"
    tables:
      - name: orders_raw
        description: Every message of the topic `orders`, as received. The backend's orders, sent again as they change.
        config:
          meta:
            topic: orders
            table: order
            key: order_id
            time: created_at
            day: order_date
            version: updated_at
            required: {status: bad_status, total: bad_total}
            not_content: [snapshot_date]
            person: {order: order_id, user: user_id}
            fields:
              order_id: order_id
              user_id: id
              status: word
              created_at: time
              updated_at: time
              items_total: money
              discount: money
              delivery: money
              total: money
              currency: word
              items: items
              snapshot_date: date
              refunded: money
              tax: money
              is_test: flag
              cancelled_at: time
