{{ typed_messages(source('stg', 'location_raw')) }}
