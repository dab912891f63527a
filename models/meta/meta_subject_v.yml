models:
  - name: meta_subject_v
    description: >
      Whom each message in STG is about, read from its raw text as its source's `person` key says: one row for each
      delivery, rejected ones included. `clickstream erase` follows it from a user to their cookies. It stores nothing.
    columns:
      - name: table_name
        description: The STG table.
      - name: batch_id
        description: The insert that brought the message.
      - name: delivery_id
        description: The message's row in STG.
      - name: ids
        description: Every id in its declared fields, tagged with its kind, as in `user:42` or `click:…`.
      - name: user
        description: Its account or login, as in `ids`, or empty.
      - name: cookie
        description: Its cookie, as in `ids`, or empty.
      - name: own_id
        description: Its key, as in `ids`; empty if that is unusable. A hash of its text if the source sends no key.
      - name: ties
        description: The keys of other messages that go with it, such as an event's click.
      - name: mentions
        description: Every other e-mail address, UUID and number of 15 digits or more in its text, as a user and as a cookie.
      - name: has_time
        description: Whether the messages of its source say when they happened.
