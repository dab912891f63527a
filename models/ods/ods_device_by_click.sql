{{ typed_messages(source('stg', 'device_raw')) }}
