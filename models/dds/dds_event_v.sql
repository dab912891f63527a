{{ config(alias='event_v') }}

select
    source, event_id, client_id, click_id, event_time, event_date, event_type, url, url_path, referer, title,
    utm_source, utm_medium, utm_campaign, utm_content, utm_term, last_traffic_source, has_gclid, yclid, counter_id,
    client_timezone, browser, browser_major_version, browser_language, operating_system, operating_system_root,
    device_category, mobile_phone_model, screen_width, screen_height, ip_address, region_country, region_city,
    region_country_id, region_city_id, goals_reached, parsed_params_key1, purchase_id, purchase_revenue,
    purchase_currency, purchase_coupon, product_id, product_name, product_category, product_price, product_quantity,
    product_event_type, login_id, site, event_name, properties, user_agent
from {{ ref('dds_classified_event') }}
where excluded_as is null
