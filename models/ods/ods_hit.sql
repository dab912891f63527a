-- A message's own EventDate is in the counter's zone, which need not be ours. It is not read.
{{ typed_messages(source('stg', 'hits_raw')) }}
