models:
  - name: meta_erasure
    description: >
      The ids that `clickstream erase` has erased, as keyed hashes: one row for each id. Every build removes the new
      STG messages that carry one of them, before ODS reads any.
    columns:
      - name: id_hash
        description: SipHash-128 of the tagged id, under the key in `meta.erasure_key`.
      - name: kind
        description: "`user`, `cookie`, `order`, `click`, `event` or `hit`."
      - name: request_id
        description: A random number for each `erase` command; 0 for the keys of the messages that a purge removed.
      - name: erased_at
        description: When the id was erased.

  - name: meta_erasure_key
    description: >
      The key of the hashes in `meta.erasure`: one row, drawn at the first erasure. Whoever reads both tables can test a
      guessed id, so grant it to the account that builds and to no other.
    columns:
      - name: secret
        description: 128 random bits.
