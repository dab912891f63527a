models:
  - name: dm_experiment_results
    description: >
      Whether a test won. A person is a known user, else a cookie, and counts from their first exposure. Grain: one
      row for each `experiment` × `variant`.
    config:
      meta: {owner: product_analytics}
    data_tests:
      - unique_key:
          name: dm_experiment_results_grain
          arguments: {columns: [experiment, variant]}
      - same_total:
          name: every_experiment_has_results
          arguments:
            total: "least(count(), 1)"
            to: ref('dds_exposure')
            to_total: "least(count(), 1)"
            by: experiment
            to_by: experiment
    columns:
      - {name: experiment, description: "The experiment's id."}
      - {name: variant, description: "The variant's id, or `(mixed)` for people who saw several."}
      - {name: is_control, description: "Whether the others are compared with it."}
      - {name: people, description: "People who saw it."}
      - {name: buyers, description: "Those with a paid order after their first exposure."}
      - {name: revenue, description: "The paid revenue of those orders."}
      - {name: lift, description: "How much higher its share of buyers is than the control's, 0.1 being 10% higher."}
      - {name: lift_low, description: "The lower end of the lift's 95% interval."}
      - {name: lift_high, description: "The upper end."}
      - {name: split_p_value, description: "The chance of a split of people this far from the plan."}
      - {name: is_skewed, description: "Whether that chance is under 0.001. Then don't trust the lift."}
