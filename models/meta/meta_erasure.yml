models:
  - name: meta_erasure
    description: >
      The register of erased ids, as keyed hashes: one row for each id and each time that it was registered. Every
      build removes the new STG messages that it covers, before ODS reads any. The year 2106 stands for ever.
    columns:
      - name: id_hash
        description: SipHash-128 of the tagged id, under the key in `meta.erasure_key`.
      - name: kind
        description: "`user`, `cookie`, `order`, or the kind of a message's key."
      - name: request_id
        description: A random number for each write, by which the purge knows what it has yet to search for.
      - name: erased_at
        description: When the row was written.
      - name: until
        description: Messages with this id are removed if they happened by this moment.
      - name: leads_until
        description: A cookie that is seen with this id is erased up to this moment.

  - name: meta_erasure_key
    description: >
      The key of the hashes in `meta.erasure`: one row, drawn at the first erasure. Whoever reads both tables can test a
      guessed id, so grant it to the account that builds and to no other.
    columns:
      - name: secret
        description: 128 random bits.

  - name: meta_erasure_sql_v
    description: One row of SQL expressions, with which `clickstream erase` spells and hashes ids as the purge does.
    columns:
      - name: user_spelling
        description: The column `text` as a user's id; empty if it means nobody.
      - name: cookie_spelling
        description: The same for a cookie.
      - name: id_hash
        description: The hash of the tagged id in the column `id`.
      - name: short_hash
        description: What `meta.erasure_index` keeps of that hash.
