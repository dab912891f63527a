import shlex


def env() -> None:
    """Print the exports that point plain dbt at this warehouse: eval "$(clickstream env)"."""
    from clickstream.core.settings import Settings
    from clickstream.engine.process import running_engine
    from clickstream.warehouse.dbt import dbt_environment

    settings = Settings()
    if settings.embedded and (engine := running_engine(settings)):
        settings = settings.replace(port=engine.port)
    for name, value in sorted(dbt_environment(settings).items()):
        if name.isidentifier():
            print(f"export {name}={shlex.quote(value)}")
