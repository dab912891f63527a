models:
  - name: dds_event_page_v
    description: >
      The first step of the rules: each event's site, path and tags, in one spelling. Grain: one row for each `source`
      × `event_id`.
    # The other columns pass through.
    columns:
      - {name: parameters, description: "The URL from its first `?` or `#`."}
      - {name: referer_site, description: "The referrer's host or app, spelled like `site`. Empty if there is none."}
      - {name: site, description: "{{ doc('site') }}"}
      - {name: url_path, description: "{{ doc('url_path') }}"}
      - {name: utm_source, description: "{{ doc('utm_source') }}"}
      - {name: utm_medium, description: "{{ doc('utm_medium') }}"}
      - {name: utm_campaign, description: "{{ doc('utm_campaign') }}"}
      - {name: utm_content, description: "{{ doc('utm_content') }}"}
      - {name: utm_term, description: "{{ doc('utm_term') }}"}
