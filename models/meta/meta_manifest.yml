models:
  - name: meta_manifest
    description: >
      What the generator sent, one row for each model day that was begun. It is written by `clickstream generate`
      and read by `clickstream check`; it stays empty in a warehouse of real data. Read it through `meta.manifest_v`.
    columns:
      - &day
        name: day
        description: The model day. Day 0 is 2026-03-01.
      - &date
        name: date
        description: The model day's date.
      - &finished
        name: finished
        description: False until every message of the day is in STG. An unfinished day is played again from its start.
      - &profile
        name: profile
        description: The seed, size, source, time zone and standing faults of the world, as JSON. The same in every row.
      - &incidents
        name: incidents
        description: The opt-in faults of this day, as JSON.
      - &left_bound
        name: left_bound
        description: The midnight at which the day begins.
      - &right_bound
        name: right_bound
        description: The midnight at which it ends. Everything that the day sent was received before this moment.
      - name: messages_by_topic
        description: For each topic, the number of different messages and the sum of their CRC-32s.
      - name: events_by_date
        description: >
          The events that this day was the first to deliver, by the date on which they happened: their number and
          the sum of their ids' CRC-32s. Late events and the ends of visits give earlier dates.
      - &visits
        name: visits
        description: Visits whose first event came on this day.
      - name: new_visitors
        description: Cookies whose very first event came on this day.
      - name: new_users
        description: People whose very first event, under any cookie, came on this day.
      - name: midnight_visits
        description: >
          The visits across a midnight that this day completed: the MD5 of the client id, that midnight and the number
          of events.
      - &content_hash
        name: content_hash
        description: A SHA-256 of the day's bytes, topic by topic. Playing the day again gives the same one.
      - {name: facts, description: "Of an untidy world: the count and checksum, by kind and date, of its bots, arrivals, ad clicks, refunds and guests."}
      - name: recorded_at
        description: When the row was written. The latest row of a day wins.

  - name: meta_manifest_v
    description: The manifest of the model world, one row for each day, with running totals. `clickstream status` prints it.
    columns:
      - *day
      - *date
      - *finished
      - name: seed
        description: The world's seed.
      - *profile
      - *incidents
      - *left_bound
      - *right_bound
      - name: messages
        description: Messages sent on the day, over all topics, with repeats and garbage.
      - name: events
        description: Events that this day was the first to deliver.
      - *visits
      - *content_hash
      - name: total_events
        description: Events delivered up to and including this day.
      - name: total_visits
        description: Visits up to and including this day.
      - name: total_visitors
        description: Different cookies up to and including this day.
      - name: total_users
        description: Different people up to and including this day. The warehouse knows only those who bought.
