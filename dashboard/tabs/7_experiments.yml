title: Experiments
gates: [events, money]
needs:
  - rows: select 1 from dds.exposure
    otherwise: >-
      No experiments yet. An exposure is an event whose properties have `experiment_id` and `variation_id`.
      experiments.csv can name other keys.
  - rows: select 1 from dds.order where status = 'paid'
    otherwise: No paid orders yet, so no variant has buyers. Load your shop's orders with `clickstream load`, and build.
rows:
  - - title: Lift in conversion over the control, with its 95% interval (all dates)
      kind: log
      dataset: experiments
      by: [Experiment, Variant, Verdict]
      metrics: [People, Buyers, Conversion, Lift, From, To, Revenue per person]
