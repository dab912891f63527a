<clickhouse>
    <profiles>
        <reader>
            <!-- 2: no writes, but a client may choose settings. -->
            <readonly>2</readonly>
        </reader>
    </profiles>
    <users>
        <reader>
            <password from_env="CLICKHOUSE_READER_PASSWORD"/>
            <networks>
                <ip>::/0</ip>
            </networks>
            <profile>reader</profile>
            <quota>default</quota>
            <grants>
                <query>GRANT SELECT, SHOW, dictGet ON *.*</query>
            </grants>
        </reader>
    </users>
</clickhouse>
