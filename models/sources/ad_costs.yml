sources:
  - name: stg
    schema: "{{ var('prefix', env_var('CLICKSTREAM_PREFIX', '' if target.schema == 'dm' else target.schema ~ '_')) }}stg"
    config: {loaded_at_query: "{{ clickstream.last_delivery(this) }}"}
    tables:
      - name: ad_costs_raw
        description: Every message of the topic `ad_costs`, as received. What a campaign cost on a day, sent again when it is restated.
        config:
          # Costs come once a day, or with a weekly download.
          freshness: {warn_after: {count: 2, period: day}, error_after: {count: 8, period: day}}
          meta:
            topic: ad_costs
            table: ad_cost
            key: cost_key
            time: starts_at
            day: cost_date
            required: {date: bad_time, source: bad_source, medium: bad_medium, cost: bad_cost}
            not_content: [cost, currency, clicks, impressions]  # A restatement is no conflict.
            fields:
              date: date
              source: id
              medium: id
              campaign: text
              cost: money
              currency: word
              clicks: UInt64
              impressions: UInt64
              account: id
            files:
              - reader: costs
                fields: {clicks: UInt32, impressions: UInt32}
                aliases:
                  date: [day]
                  source: [utm_source]
                  medium: [utm_medium]
                  campaign: [utm_campaign, campaign name]
                  cost: [spend]
                  currency: [currency code]
              - name: Google Ads' campaign report
                recognise:
                  - [Campaign, Kampagne, Campagne, Campaña, Campanha, Campagna, Кампания]
                  - [Impr., Currency code, Campaign status, Währungscode, Code de la devise, Código de moneda, Código da moeda, Codice valuta, Код валюты]
                encoding: utf-16-le
                defaults: {source: google, medium: cpc}
                aliases:
                  date: [Day, Tag, Jour, Día, Dia, Giorno, День]
                  campaign: [Kampagne, Campagne, Campaña, Campanha, Campagna, Кампания]
                  cost: [Kosten, Coût, Coste, Costo, Custo, Стоимость, Расходы]
                  currency: [Currency code, Währungscode, Code de la devise, Código de moneda, Código da moeda, Codice valuta, Код валюты]
                  clicks: [Klicks, Clics, Cliques, Clic, Клики, Kлики]
                  impressions: [Impr., Impressionen, Impresiones, Impressões, Показы]
                  account: [Customer ID, Account name, Kundennummer]
              - name: Meta's campaign report
                recognise: [[Amount spent, Ausgegebener Betrag, Montant dépensé, Importe gastado, Valor usado, Сумма затрат]]
                defaults: {source: facebook, medium: cpc}
                fields: {last_date: date}
                aliases:
                  date: [Day, Tag, Jour, Día, Dia, День, Reporting starts, Berichtsstart, Début des rapports, Inicio del informe, Início dos relatórios, Дата начала отчетности]
                  last_date: [Day, Tag, Jour, Día, Dia, День, Reporting ends, Berichtsende, Fin des rapports, Fin del informe, Término dos relatórios, Дата окончания отчетности]
                  campaign: [Campaign name, Kampagnenname, Nom de la campagne, Nombre de la campaña, Nome da campanha, Название кампании]
                  cost: [Amount spent, Ausgegebener Betrag, Montant dépensé, Importe gastado, Valor usado, Сумма затрат]
                  currency: [Währung, Devise, Divisa, Moeda, Валюта]
                  clicks: [Link clicks, Link-Klicks, Clics sur un lien, Clics en el enlace, Cliques no link, Клики по ссылке, Clicks (all)]
                  impressions: [Impressionen, Impresiones, Impressões, Показы]
                  account: [Account ID, Account name]
              - name: Yandex Direct's report
                recognise: [[Расход, Campaign No., Expenses]]
                encoding: cp1251
                defaults: {source: yandex, medium: cpc}
                aliases:
                  date: [Дата, День, Day]
                  campaign: [Кампания, Название кампании, Campaign name]
                  cost: [Расход, Expenses]
                  currency: [Валюта]
                  clicks: [Клики]
                  impressions: [Показы]
                  account: [Клиент, Логин]
