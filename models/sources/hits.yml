sources:
  - name: stg
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '' if target.schema == 'dm' else target.schema ~ '_')) }}stg"
    config: {loaded_at_query: "{{ clickstream.last_delivery(this) }}"}
    tables:
      - name: hits_raw
        description: Every message of the topic `hits`, as received. Metrica's hits, one wide row each.
        config:
          meta:
            topic: hits
            table: hit
            events: {source: metrica, model: dds_metrica_event_v}
            key: WatchID
            time: UTCEventTime
            day: EventDate
            version: HitVersion
            cancels: Sign = -1
            required: {ClientID: bad_client_id, HitVersion: bad_version, Sign: bad_sign}
            rejects: {bad_sign: "Sign not in (1, -1)"}
            defaults: {HitVersion: 1, Sign: 1, EventType: pageview}
            person: {hit: WatchID, cookie: ClientID, order: purchaseID}
            fields:
              WatchID: UInt64
              ClientID: UInt64
              UTCEventTime: utc_time
              HitVersion: UInt64
              Sign: Int8
              EventType: label
              VisitID: UInt64
              CounterID: UInt32
              ClientTimeZone: Int16
              URL: text
              Referer: text
              Title: text
              UTMSource: label
              UTMMedium: label
              UTMCampaign: label
              UTMContent: label
              UTMTerm: text
              LastTrafficSource: label
              HasGCLID: flag
              YCLID: UInt64
              Browser: label
              BrowserMajorVersion: UInt16
              BrowserLanguage: label
              OperatingSystem: label
              OperatingSystemRoot: label
              DeviceCategory: UInt32
              MobilePhoneModel: label
              ScreenWidth: UInt16
              ScreenHeight: UInt16
              IPAddress: text
              RegionCountry: label
              RegionCity: label
              RegionCountryID: UInt32
              RegionCityID: UInt32
              GoalsReached: UInt64[]
              ParsedParamsKey1: text[]
              ParsedParamsKey2: text[]
              purchaseID: id[]
              purchaseRevenue: money[]
              purchaseCurrency: text[]
              purchaseCoupon: text[]
              productID: text[]
              productName: text[]
              productCategory: text[]
              productPrice: money[]
              productQuantity: UInt32[]
              productEventType: text[]
              ecommerce: text
            files:
              - name: Metrica's Logs API
                prefix: "ym:pv:"
                recognise: [watchID, dateTime]
                reader: metrica
                needs: [WatchID, ClientID, UTCEventTime, [isPageView, EventType]]
                aliases: {UTCEventTime: [dateTime], GoalsReached: [goalsID]}
              - name: Metrica Pro's export to ClickHouse
                recognise: [UTCEventTime, [FirstPartyCookie, CounterUserIDHash]]
                reader: metrica
                needs: [WatchID, ClientID, UTCEventTime, [IsPageView, EventType]]
                escaped: true
                binary: [ClientIP6]
                fields: {download: flag, link: flag, notBounce: flag}
                aliases:
                  ClientID: [FirstPartyCookie, CounterUserIDHash]
                  LastTrafficSource: [TrafficSourceStrID]
                  Browser: [UserAgentStr]
                  BrowserMajorVersion: [UserAgentMajor]
                  OperatingSystem: [OSStr]
                  OperatingSystemRoot: [OSRootStr]
                  ScreenWidth: [ResolutionWidth]
                  ScreenHeight: [ResolutionHeight]
                  download: [IsDownload]
                  link: [IsLink]
                  notBounce: [IsNotBounce]
              - name: Metrica's visits
                prefix: "ym:s:"
                recognise: [VisitID, UTCStartTime]
                refuse: >-
                  this is a Metrica export of visits, which has no row for each event. Export the hits:
                  in the Logs API, request the log with source=hits (ym:pv:...).
