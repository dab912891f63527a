<clickhouse>
    <remote_servers>
        <clickstream>
            <!-- With a shared secret the replicas run each other's queries as the calling user. -->
            <secret from_env="CLICKHOUSE_PASSWORD"/>
            <shard>
                <internal_replication>true</internal_replication>
                <replica>
                    <host>replica-1</host>
                    <port>9000</port>
                </replica>
                <replica>
                    <host>replica-2</host>
                    <port>9000</port>
                </replica>
            </shard>
        </clickstream>
    </remote_servers>
    <zookeeper>
        <node>
            <host>keeper</host>
            <port>9181</port>
        </node>
    </zookeeper>
    <macros>
        <shard>1</shard>
        <replica from_env="HOSTNAME"/>
    </macros>
    <interserver_http_host from_env="HOSTNAME"/>
</clickhouse>
