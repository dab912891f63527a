models:
  - name: meta_subject_v
    description: >
      Whom each message in STG is about, read from its raw text: one row for each delivery, rejected ones included.
      `clickstream erase` follows it from a user to their cookies, and each build purges by it. It stores nothing.
    columns:
      - name: table_name
        description: The STG table.
      - name: kinds
        description: The kinds of id that this table's messages have fields for, its own key first.
      - name: batch_id
        description: The insert that brought the message.
      - name: delivery_id
        description: The message's row in STG.
      - name: user_id
        description: Its `user_id` or `user_custom_id`, or empty.
      - name: cookie
        description: Its `ClientID` or `user_domain_id`, or empty.
      - name: click_id
        description: Its click, or empty.
      - name: order_ids
        description: The order that it is, or the purchases that it reports.
      - name: own_id
        description: Its key, as in `ids`; empty if that is unusable. An erased message's key is erased with it.
      - name: ids
        description: Every id in its known fields, tagged with its kind, as in `user:42` or `click:…`.
      - name: mentions
        description: Every e-mail address, UUID and number of 15 digits or more anywhere in its text, tagged likewise.
