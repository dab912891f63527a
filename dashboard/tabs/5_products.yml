title: Products
gates: [events, money]
needs:
  - rows: select 1 from dds.product_interest where views > 0
    otherwise: >-
      No product views yet. They are `product_view` events that name a product. If your tracker has another name for
      them, add it to event_types.csv.
  - rows: select 1 from dds.order where status = 'paid' and notEmpty(items)
    otherwise: No paid orders with their items yet. Load your shop's orders with `clickstream load`, and build.
rows:
  - - {title: Product views, kind: number, dataset: products, metrics: [Views], note: "one for each product shown"}
    - {title: Carts per view, kind: number, dataset: products, metrics: [Carts per view], note: "additions to the cart"}
    - {title: Units sold, kind: number, dataset: products, metrics: [Units], note: "in the orders now paid"}

  - - {title: Top products, kind: table, dataset: products, by: [Product], metrics: [Paid revenue, Units, Views, Carts, Carts per view, Units per view], limit: 100}

  - - {title: Viewed but not bought, kind: table, dataset: products, by: [Product], metrics: [Views without a sale, Views, Units], limit: 50, width: 7}
    - {title: Product views and carts by day, kind: lines, dataset: products, by: [day], metrics: [Views, Carts], width: 5}
