{{ typed_messages(source('stg', 'geo_raw')) }}
