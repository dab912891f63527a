{{ config(
    materialized='ods',
    unique_key='WatchID',
    partition_by='EventDate',
    meta={'raw': 'hits_raw', 'version': 'HitVersion', 'cancels': 'Sign = -1', 'time': 'UTCEventTime'},
) }}

with messages as (
    {{ typed_messages('hits_raw', {
        'WatchID': 'UInt64',
        'ClientID': 'UInt64',
        'UTCEventTime': 'utc_time',
        'HitVersion': 'UInt64',
        'Sign': 'Int8',
        'EventType': 'label',
        'VisitID': 'UInt64',
        'CounterID': 'UInt32',
        'ClientTimeZone': 'Int16',
        'URL': 'text',
        'Referer': 'text',
        'Title': 'text',
        'UTMSource': 'label',
        'UTMMedium': 'label',
        'UTMCampaign': 'label',
        'UTMContent': 'label',
        'UTMTerm': 'text',
        'LastTrafficSource': 'label',
        'HasGCLID': 'flag',
        'YCLID': 'UInt64',
        'Browser': 'label',
        'BrowserMajorVersion': 'UInt16',
        'BrowserLanguage': 'label',
        'OperatingSystem': 'label',
        'OperatingSystemRoot': 'label',
        'DeviceCategory': 'UInt32',
        'MobilePhoneModel': 'label',
        'ScreenWidth': 'UInt16',
        'ScreenHeight': 'UInt16',
        'IPAddress': 'text',
        'RegionCountry': 'label',
        'RegionCity': 'label',
        'RegionCountryID': 'UInt32',
        'RegionCityID': 'UInt32',
        'GoalsReached': 'UInt64[]',
        'ParsedParamsKey1': 'text[]',
        'purchaseID': 'id[]',
        'purchaseRevenue': 'money[]',
        'purchaseCurrency': 'text[]',
        'purchaseCoupon': 'text[]',
        'productID': 'text[]',
        'productName': 'text[]',
        'productCategory': 'text[]',
        'productPrice': 'money[]',
        'productQuantity': 'UInt32[]',
        'productEventType': 'text[]',
        'ecommerce': 'text',
    }, defaults={'HitVersion': 1, 'Sign': 1, 'EventType': 'pageview'}) }}
)

-- A message's own EventDate is in the counter's zone, which need not be ours. It is not read.
select
    {{ required('WatchID', 'ClientID', 'UTCEventTime', 'HitVersion', 'Sign') }},
    toDate(UTCEventTime, {{ zone() }}) as EventDate,
    multiIf(
        not is_json_object, 'bad_json',
        WatchID is null, 'bad_key',
        ClientID is null, 'bad_client_id',
        UTCEventTime is null, 'bad_time',
        {{ is_implausible('UTCEventTime') }}, 'time_out_of_range',
        HitVersion is null, 'bad_version',
        ifNull(Sign, 0) not in (1, -1), 'bad_sign',
        ''
    ) as error
from messages
