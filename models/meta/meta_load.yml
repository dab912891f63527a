models:
  - name: meta_load
    description: >
      The register of `clickstream load`: one row for each file and set of options, under `final`. STG holds the rows
      of a load only while its state is `loaded`; a build that finds others refuses to start.
    columns:
      - name: load_id
        description: A hash of the file's bytes and the options. STG rows carry it, and `clickstream unload` takes it.
      - name: file
        description: The file's path, as it was given.
      - name: topic
        description: The topic that the file was loaded into.
      - name: file_bytes
        description: The file's size on disk.
      - name: messages
        description: How many messages the file gave.
      - name: options
        description: The options that differed from their defaults, as JSON.
      - name: loader
        description: The host and home that ran the load. Only they can tell a killed load from a running one.
      - name: state
        description: "`loading`, `loaded`, `interrupted` or `unloaded`."
      - name: revision
        description: Grows with each change of state, so that the latest wins whatever the clocks say.
      - name: changed_at
        description: When the load reached this state.
