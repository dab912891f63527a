models:
  - name: dm_product_daily
    description: >
      Which products are seen, added to carts and bought. It sums to paid revenue. Grain: one row for each `date` ×
      `sku`.
    config:
      meta: {owner: product_analytics}
    data_tests:
      - unique_key:
          name: dm_product_daily_grain
          arguments: {columns: [date, sku]}
      - same_total:
          name: product_revenue_sums_to_paid_revenue
          arguments:
            total: "sum(revenue)"
            to: ref('dds_order')
            to_total: "sum(paid_revenue)"
            by: date
            to_by: order_date
    columns:
      - {name: date, description: "The day of the events and of the orders."}
      - {name: sku, description: "The product. NULL holds discounts, delivery, tax, refunds and goods without a SKU."}
      - {name: views, description: "Events that showed the product's page."}
      - {name: carts, description: "Events that added it to a cart."}
      - {name: orders, description: "Paid orders that hold it. It does not add up across products."}
      - {name: units, description: "Items sold."}
      - {name: revenue, description: "Quantity × price, in the reporting currency."}
