models:
  - name: dds_product
    description: >
      The product catalogue. Grain: one row for each `sku`.
    columns:
      - {name: sku, description: "The product's id."}
      - {name: name, description: "The product's name."}
      - {name: category, description: "The product's category."}
      - {name: price, description: "The list price."}
