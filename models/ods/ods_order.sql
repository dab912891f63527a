{{ typed_messages(source('stg', 'orders_raw')) }}
