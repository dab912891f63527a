"""Ways to read a figure: from Superset's API, from its page, and from the warehouse."""


def api(superset, method, path, data=None):
    root, requests = f"http://127.0.0.1:{superset.port}/api/v1", superset.page.request
    headers = {"X-CSRFToken": requests.get(f"{root}/security/csrf_token/").json()["result"]}
    return requests.fetch(f"{root}/{path}", method=method, data=data, headers=headers)


def dataset(superset, name):
    found = api(superset, "GET", f"dataset/?q=(filters:!((col:table_name,opr:eq,value:{name})))").json()
    return api(superset, "GET", f"dataset/{found['ids'][0]}").json()["result"]


def ask(superset, name, **query):
    """What a chart of the user's own would be told."""
    source = {"id": dataset(superset, name)["id"], "type": "table"}
    return api(superset, "POST", "chart/data", {"datasource": source, "queries": [query]})


def figures(superset, name, **query):
    return ask(superset, name, **query).json()["result"][0]["data"]


def open_tab(page, title):
    page.get_by_role("tab", name=title).dispatch_event("click")  # On a phone it may be scrolled out of sight.
    return chart(page, f"State of {title}")


def chart(page, title):
    return page.locator(f'[data-test-chart-name="{title}"]')


def headline(page, title):
    return chart(page, title).locator(".header-line")


def rows(warehouse, sql):
    return warehouse.rows(
        sql.format(**{name: warehouse.database(name) for name in ("stg", "ods", "dds", "dm")})
    )


def by_sql(warehouse, sql, format):
    return f"{rows(warehouse, sql)[0][0]:{format}}"
