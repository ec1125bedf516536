"""How the managed Neo4j is configured: its neo4j.conf and the flags of its JVM."""

from dataclasses import dataclass

from graph.local.java import Java

HOST = "127.0.0.1"
# No optimising compiler, and no second look at jars whose sha256 has been checked.
BRIEF_FLAGS = (
    "-XX:TieredStopAtLevel=1",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
)


@dataclass(frozen=True)
class Options:
    heap: str = "1g"
    page_cache: str = "512m"
    port: int | None = None  # a free one by default
    java: str | None = None  # a `java` program to use instead of installing one
    maven_mirror: str | None = None
    brief: bool = False  # for a server that will not live to repay its preparations


def neo4j_conf(options: Options, port: int) -> str:
    return f"""\
# Written by Erstwhile at every start. Changes made here are lost.
server.default_listen_address={HOST}
server.bolt.enabled=true
server.bolt.listen_address={HOST}:{port}
server.bolt.advertised_address={HOST}:{port}
server.http.enabled=false
server.https.enabled=false
dbms.security.auth_enabled=true
db.query.default_language=CYPHER_25

# Nothing is reported to anyone, or announced on the local network.
dbms.usage_report.enabled=false
client.allow_telemetry=false
server.bolt.telemetry.enabled=false
dbms.fleet_manager.enabled=false
server.fleet_discovery.enabled=false

server.memory.pagecache.size={options.page_cache}
db.transaction.timeout=5m
db.lock.acquisition.timeout=2m
# By default Bolt idles for ten seconds on the way down, after the databases have closed.
internal.dbms.bolt.netty_server_shutdown_quiet_period_duration=50ms
# Otherwise each query is planned again for every order of size of its lists and strings.
internal.cypher.use_parameter_size=false
# By default a query is planned again once a count is four times what it was, which in a young
# store is every few writes. This waits for a hundred times, and for less as the plan ages.
dbms.cypher.statistics_divergence_threshold=0.99
internal.cypher.replan_algorithm={"none" if options.brief else "default"}

# Transaction logs hold property values, erased ones too, so keep only what recovery needs.
db.tx_log.preallocate=false
db.tx_log.rotation.size=16M
db.tx_log.rotation.retention_policy=keep_none

# LOAD CSV counts as a read, and could otherwise fetch any file or address.
dbms.security.allow_csv_import_from_file_urls=false
internal.dbms.cypher_ip_blocklist=0.0.0.0/0,::/0
"""


def jvm_flags(java: Java, options: Options) -> list[str]:
    """What Neo4j's own launcher would pass, which is not among the jars."""
    opened = ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
    flags = [
        "-Xms128m",
        f"-Xmx{options.heap}",
        "-XX:+UseG1GC",
        # Left alone, the heap keeps for good all that one large import has made it take.
        "-XX:G1PeriodicGCInterval=60000",
        "-XX:+ExitOnOutOfMemoryError",  # a restart recovers; a JVM out of memory only limps
        "-XX:-OmitStackTraceInFastThrow",
        *(f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in opened),
        "--enable-native-access=ALL-UNNAMED",
        "-Dio.netty.tryReflectionSetAccessible=true",
        "-Dio.netty.leakDetection.level=DISABLED",
        "-Djdk.nio.maxCachedBufferSize=1024",
        "-Dorg.neo4j.shaded.lucene9.vectorization.upperJavaFeatureVersion=25",
        "-Dlog4j2.disable.jmx=true",
        "-Dfile.encoding=UTF-8",
        *(BRIEF_FLAGS if options.brief else ()),
    ]
    if java.release >= 23:
        flags += ["--sun-misc-unsafe-memory-access=allow", "-XX:TrimNativeHeapInterval=30000"]
    if java.has_vector_module:
        flags.append("--add-modules=jdk.incubator.vector")
    return flags
