package gradus.jdbc;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.net.SocketFactory;

/** Leads every connection that the driver makes to the private server, whichever host it asks for. */
public final class UnixSockets extends SocketFactory {
    private static final Queue<Socket> OPENED = new ConcurrentLinkedQueue<>();

    /** Ends the sessions that were left open, and so their transactions and locks. */
    static void closeAll() throws IOException {
        for (Socket socket = OPENED.poll(); socket != null; socket = OPENED.poll()) {
            socket.close();
        }
    }

    @Override
    public Socket createSocket() throws IOException {
        Socket socket = new UnixSocket(System.getenv("PGHOST") + "/.s.PGSQL.5432");
        OPENED.add(socket);
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return createSocket();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return createSocket();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        return createSocket();
    }
}
