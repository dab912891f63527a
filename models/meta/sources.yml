sources:
  - name: meta
    description: The bookkeeping of builds. The on-run-start hook creates these tables, before any model needs them.
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '' if target.schema == 'dm' else target.schema ~ '_')) }}meta"
    tables:
      - name: warehouse
        description: The databases that are ours.
        columns:
          - {name: id, description: "The warehouse's random id. Its consumer groups carry it."}
          - {name: database, description: "A database that was empty when we took it. Empty for the id of a restored copy."}
          - {name: created_at, description: "When we took it."}
      - name: build
        description: Each dbt run that may write. The one with the highest number is the writer.
        columns:
          - {name: build_number, description: "The run's place in order of starting."}
          - {name: run, description: "The dbt run that wrote the row."}
          - {name: started_at, description: "When it started."}
      - name: ledger
        description: What each model and each heavy test has processed of its inputs, under `final`.
        columns:
          - {name: reader, description: "The model or test whose progress this is."}
          - {name: generation, description: "The incarnation of the reader's table. A rebuild starts a new one."}
          - {name: input, description: "The table that is read, or `stg`."}
          - {name: unit, description: "A batch id, or a day as YYYYMMDD."}
          - {name: watermark, description: "The unit's state when it was read: a batch's row count, or the number of a day's last write."}
          - {name: done, description: "False from when the unit is claimed until its result is written."}
          - {name: run, description: "The dbt run that wrote the row."}
          - {name: written_at, description: "When the row was written."}
      - name: definition
        description: What each generation of a table was built with.
        columns:
          - {name: reader, description: "The model or test whose progress this is."}
          - {name: generation, description: "The incarnation of the reader's table. A rebuild starts a new one."}
          - {name: sql, description: "A daily model's compiled SELECT, for the test `equals_rebuild`, or the columns of an ODS model's."}
      - name: removal
        description: Rows taken out of STG on purpose. A batch that shrinks without a row here counts as lost.
        columns:
          - {name: table_name, description: "The raw table."}
          - {name: batch_id, description: "{{ doc('batch_id') }}"}
          - {name: reason, description: "`unloaded` or `erased`."}
          - {name: rows_removed, description: "How many rows were removed."}
          - {name: rows_left, description: "How many of the batch's rows remain."}
          - {name: removed_at, description: "When."}
      - name: erasure_index
        description: Which ids each STG batch holds, so that the purge searches no other. It exists once someone is erased.
        columns:
          - {name: table_name, description: "The raw table."}
          - {name: batch_id, description: "{{ doc('batch_id') }}"}
          - {name: short_hash, description: "The first 40 bits of an id's hash."}
      - name: erasure_progress
        description: What the purge has dealt with. It exists once someone is erased.
        columns:
          - {name: table_name, description: "The raw table, or `erasure`."}
          - {name: unit, description: "A batch id, or a `request_id` of the register."}
          - {name: size, description: "Its rows at that time."}
          - {name: logic, description: "A hash of the SQL that read the batch's ids."}
