# Who reads the marts. `dbt build --select +exposure:NAME` builds what one reader needs, and
# `dbt ls --select MODEL+ --resource-type exposure` says whom a change to a model reaches.
exposures:
  - name: dashboard_traffic
    label: "Dashboard: Traffic"
    type: dashboard
    maturity: high
    url: &dashboard http://127.0.0.1:8088/superset/dashboard/clickstream/
    description: Events, sessions and visitors over time, with pages, devices and countries. `clickstream dashboard` serves it.
    owner: {name: product_analytics}
    depends_on:
      - ref('dds_event_v')
      - ref('dm_daily_traffic')
      - ref('dm_period_traffic')
      - ref('dm_top_pages_daily')
      - ref('dm_traffic_segments_daily')
      - ref('dm_user_daily_metrics')

  - name: dashboard_pages
    label: "Dashboard: Landing pages and paths"
    type: dashboard
    maturity: high
    url: *dashboard
    description: Where sessions begin, which of them bounce, and where they go and leave.
    owner: {name: product_analytics}
    depends_on:
      - ref('dm_landing_pages_daily')
      - ref('dm_page_transitions_daily')

  - name: dashboard_funnel
    label: "Dashboard: Funnel and channels"
    type: dashboard
    maturity: high
    url: *dashboard
    description: Where the funnel leaks, which channels earn money, and how many visitors come back.
    owner: {name: marketing}
    depends_on:
      - ref('dm_attribution_daily')
      - ref('dm_funnel_daily')
      - ref('dm_retention_cohorts')
      - ref('dm_user_funnel_daily')

  - name: dashboard_campaigns
    label: "Dashboard: Campaigns"
    type: dashboard
    maturity: high
    url: *dashboard
    description: What ads cost and bring, when a cohort pays back, and tags that match no spend or no visit.
    owner: {name: marketing}
    depends_on:
      - ref('dm_campaign_daily')
      - ref('dm_ltv_cohorts')

  - name: dashboard_products
    label: "Dashboard: Products"
    type: dashboard
    maturity: high
    url: *dashboard
    description: Which products are viewed, put in the cart and bought.
    owner: {name: product_analytics}
    depends_on:
      - ref('dds_product')
      - ref('dm_product_daily')

  - name: dashboard_revenue
    label: "Dashboard: Revenue and RFM"
    type: dashboard
    maturity: high
    url: *dashboard
    description: Paid revenue by day and category, buyers by RFM score, and tracked purchases against the backend's orders.
    owner: {name: finance}
    depends_on:
      - ref('dm_purchase_vs_orders')
      - ref('dm_revenue_daily')
      - ref('dm_rfm_user_metrics')
      - ref('dm_utm_effectiveness')

  - name: dashboard_experiments
    label: "Dashboard: Experiments"
    type: dashboard
    maturity: high
    url: *dashboard
    description: Each variant's conversion, and its lift over the control.
    owner: {name: product_analytics}
    depends_on:
      - ref('dm_experiment_results')

  - name: dashboard_quality
    label: "Dashboard: Data quality and runs"
    type: dashboard
    maturity: high
    url: *dashboard
    description: Rejections, repeats, orphans and late events, and how long dbt takes. It stays current under a closed gate.
    owner: {name: data_engineering}
    depends_on:
      - ref('dm_closed_gates')
      - ref('dm_day_status')
      - ref('dm_dq_errors_daily')
      - ref('dm_dq_summary')
      - ref('dm_pipeline_runs')

  - name: build_report
    label: The report after a build
    type: application
    maturity: high
    description: The summary that `clickstream build` and `clickstream status` print, and the warnings of a build.
    owner: {name: data_engineering}
    depends_on:
      - ref('dm_dq_anomalies')
      - ref('dm_dq_rejected_loads_v')
      - ref('dm_dq_summary')
      - ref('dm_dq_visits')
      - ref('dm_purchase_vs_orders')
      - ref('dm_revenue_daily')

  - name: ad_hoc_sql
    label: Ad hoc SQL
    type: analysis
    maturity: medium
    description: Single events and sessions, for the questions that no daily mart answers, in `clickstream query` or SQL Lab.
    owner: {name: product_analytics}
    depends_on:
      - ref('dm_events_enriched_v')
      - ref('dm_excluded_traffic_daily')
      - ref('dm_user_sessions_v')
