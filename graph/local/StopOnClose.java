import java.io.IOException;

/** Runs Neo4j until standard input closes, and then lets it shut down as a signal would. */
public class StopOnClose {
    public static void main(String[] arguments) {
        Thread.ofPlatform().daemon().start(StopOnClose::exitOnClose);
        org.neo4j.server.Neo4jCommunity.main(arguments);
    }

    private static void exitOnClose() {
        try {
            System.in.readAllBytes();
        } catch (IOException broken) {
            // A broken pipe says the same.
        }
        System.exit(0);
    }
}
