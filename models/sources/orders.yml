sources:
  - name: stg
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '' if target.schema == 'dm' else target.schema ~ '_')) }}stg"
    config: {loaded_at_query: "{{ clickstream.last_delivery(this) }}"}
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
            person: {order: order_id, user: [user_id, email]}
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
            files:
              - reader: orders
                needs: [order_id, status, created_at, [total, price, line_total]]
                # Columns that only files have: those of a row that is an item or a refund.
                fields: {sku: id, qty: UInt32, price: money, line_total: money, parent_id: id, row_type: word}
                aliases:
                  order_id: [order number, order no, order, id]
                  user_id: [customer id, email, customer email, billing email]
                  status: [order status, financial status, payment status]
                  created_at: [created at utc, order date, date created, created, date]
                  updated_at: [updated at utc, date modified, modified date, updated]
                  cancelled_at: [canceled at, date cancelled]
                  discount: [discount total, total discount, discount amount]
                  delivery: [shipping, shipping total, shipping amount]
                  tax: [taxes, tax total, total tax]
                  total: [order total, grand total, total, total amount]
                  refunded: [refunded amount, refund amount, refunded total, total refunded, refund]
                  currency: [order currency, currency code]
                  is_test: [test, test order]
                  sku: [item sku, product sku, product id, item id, product, item, product name, item name]
                  qty: [quantity, item quantity, item qty]
                  price: [unit price, item price]
                  line_total: [item total, line amount]
                  parent_id: [parent order id, parent order, refund of, original order id]
                  row_type: [type, order type, transaction type, kind]
              - name: Shopify's order CSV
                recognise: [Name, Financial Status, [Lineitem quantity, Lineitem name, Subtotal]]
                reader: shopify
                needs: [order_id, status, created_at, total]
                fields: {gateway: text}
                aliases:
                  order_id: [Name]
                  user_id: [Email]
                  status: [Financial Status]
                  sku: [Lineitem sku]
                  qty: [Lineitem quantity]
                  price: [Lineitem price]
                  gateway: [Payment Method]
              - name: WooCommerce's REST API
                recognise: [line_items, [date_created_gmt, date_created]]
                reader: woocommerce
                aliases:
                  order_id: [number, id]
                  created_at: [date_created_gmt, date_created]
                  updated_at: [date_modified_gmt, date_modified]
              - name: WooCommerce's order CSV
                recognise:
                  - [order_number, order_id]
                  - [Order Total Amount, Email (Billing), billing_email, line_item_1, line_items, refund_items]
                reader: woocommerce
                fields: {email: text}
                aliases:
                  order_id: [order_number, order_id]
                  user_id: [customer_id, Customer User ID]
                  email: [billing_email, Email (Billing), customer_email]
                  items_total: [order_subtotal, Order Subtotal Amount]
                  discount: [discount_total, Cart Discount Amount]
                  delivery: [shipping_total, Order Shipping Amount]
                  tax: [tax_total, Order Total Tax Amount]
                  total: [order_total, Order Total Amount]
                  refunded: [refunded_total, Order Refund Amount]
                  qty: [item_quantity, Quantity, Quantity (- Refund)]
                  price: [Item Cost Before Discount, Item Cost]
                  line_total: [item_subtotal, Order Line Subtotal]
              - name: WooCommerce's Analytics report
                recognise: ["Order #", Net sales, [Product(s), Customer type, Items sold]]
                reader: woocommerce
                aliases:
                  total: [Net sales]
