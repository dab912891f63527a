models:
  - name: dm_dq_rejected_loads_v
    description: >
      The files of which ODS rejected nine tenths or more, most likely for a wrong topic or column. Every build warns
      while there is one. Grain: one row for each `load_id`.
    config:
      meta: {owner: data_engineering}
    columns:
      - name: load_id
        description: The id that `clickstream unload` takes.
      - name: file
        description: The file's path, as it was given.
      - name: messages
        description: How many messages the file gave.
      - name: rejected
        description: How many of them ODS rejected.
      - name: main_error
        description: The commonest reason.
      - name: main_error_line
        description: The first line that was rejected for that reason.
