models:
  - name: dm_pipeline_runs
    description: >
      Each node's outcome and duration in each dbt run. A hook writes it, and a full refresh keeps it. Grain: one
      row for each `run_id` × `node_name`.
    config:
      meta: {owner: data_engineering}
    columns:
      - {name: run_id, description: "dbt's invocation id."}
      - {name: started_at, description: "When the run started, in UTC."}
      - {name: finished_at, description: "When it finished, in UTC."}
      - {name: command, description: "`build`, `run`, `test`, `seed` or `snapshot`."}
      - {name: is_full_refresh, description: "Whether it was a full refresh."}
      - {name: node_name, description: "The model, test, seed or snapshot."}
      - {name: node_type, description: "Which of those it is."}
      - {name: status, description: "dbt's status for the node, such as `success`, `fail` or `skipped`."}
      - {name: duration_seconds, description: "How long the node took."}
