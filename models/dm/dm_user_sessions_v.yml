models:
  - name: dm_user_sessions_v
    description: >
      Every session, with its known user. Grain: one row for each `session_id`.
    config:
      meta: {owner: product_analytics}
    columns:
      - {name: session_id, description: "{{ doc('session_id') }}"}
      - {name: source, description: "{{ doc('source') }}"}
      - {name: client_id, description: "{{ doc('client_id') }}"}
      - {name: session_date, description: "{{ doc('session_date') }}"}
      - {name: session_start, description: "{{ doc('session_start') }}"}
      - {name: session_end, description: "{{ doc('session_end') }}"}
      - {name: duration_seconds, description: "{{ doc('duration_seconds') }}"}
      - {name: events, description: "{{ doc('events') }}"}
      - {name: pageviews, description: "{{ doc('pageviews') }}"}
      - {name: carts, description: "{{ doc('carts') }}"}
      - {name: purchases, description: "{{ doc('purchases') }}"}
      - {name: declared_revenue, description: "{{ doc('declared_revenue') }}"}
      - {name: entry_page, description: "{{ doc('entry_page') }}"}
      - {name: exit_page, description: "{{ doc('exit_page') }}"}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: utm_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: utm_content, description: "{{ doc('utm_content') }}"}
      - {name: channel, description: "{{ doc('channel') }}"}
      - {name: device_category, description: "{{ doc('device_category') }}"}
      - {name: region_country, description: "{{ doc('region_country') }}"}
      - {name: funnel_depth, description: "{{ doc('funnel_depth') }}"}
      - {name: user_id, description: "{{ doc('user_id') }}"}
      - {name: site, description: "The site of its first event."}
