<clickhouse>
    <!-- Kafka tables name the broker through this macro, as ClickHouse and the host reach it differently. -->
    <macros>
        <kafka_brokers>kafka:19092</kafka_brokers>
    </macros>
    <kafka>
        <!-- A topic that is created after its table is found in seconds, not in five minutes. -->
        <topic_metadata_refresh_interval_ms>5000</topic_metadata_refresh_interval_ms>
        <session_timeout_ms>10000</session_timeout_ms>
    </kafka>
    <storage_configuration>
        <disks>
            <backups>
                <type>local</type>
                <path>/backups/</path>
            </backups>
        </disks>
    </storage_configuration>
    <backups>
        <allowed_disk>backups</allowed_disk>
    </backups>
    <logger>
        <level>information</level>
    </logger>
</clickhouse>
