package io.jshmem.runtime.job.control;

import io.jshmem.runtime.host.DaemonThreads;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.DefaultChannelId;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** Accepts control connections on its own thread, and closes those that do not authenticate. */
public final class ControlServer implements AutoCloseable {
    /** Large enough for all PEs of a large job to connect at once. The kernel lowers it to its own limit. */
    private static final int BACKLOG = 65_535;

    private final EventLoopGroup loop;
    private final Channel acceptor;
    private volatile Thread thread = Thread.currentThread();

    /**
     * Serves a socket that is already bound, so that PEs can start and connect while Netty is still loading.
     *
     * @param timeout how long a client may take to authenticate, and its host to answer keepalive probes
     * @param executor where {@code handler} is called; it must keep the order
     */
    public ControlServer(
            ServerSocketChannel listener,
            JobSecret secret,
            Duration timeout,
            Executor executor,
            ControlConnection.Handler handler) {
        Executor starter = task -> {
            thread = Thread.ofPlatform().name("jshmem-control-server").daemon().unstarted(task);
            thread.start();
        };
        loop = new SingleThreadIoEventLoop(null, starter, NioIoHandler.newFactory());
        SecureRandom random = new SecureRandom();
        ChannelFactory<ServerChannel> bound = () -> new NioServerSocketChannel(listener);
        acceptor = new ServerBootstrap()
                .group(loop)
                .channelFactory(bound)
                .childOption(ChannelOption.TCP_NODELAY, true)
                // Unpooled heap buffers leave nothing behind in a program that embeds the server.
                .childOption(ChannelOption.ALLOCATOR, new UnpooledByteBufAllocator(false, true))
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        byte[] challenge = new byte[FrameSigner.NONCE_BYTES];
                        random.nextBytes(challenge);
                        new AcceptedConnection(channel, secret, challenge, executor, handler).install(timeout);
                    }
                })
                .register()
                .syncUninterruptibly()
                .channel();
    }

    /** Initializes Netty and the JDK's HMAC, which takes as long as all else that a launcher does before it starts the PEs. */
    public static void preload() {
        JobSecret.hmac(new byte[1]);
        new UnpooledByteBufAllocator(false, true).heapBuffer().release();
        DefaultChannelId.newInstance();
        NioIoHandler.newFactory();
    }

    /** Returns a socket that listens on an address, to be served later. */
    public static ServerSocketChannel bind(InetSocketAddress address) throws IOException {
        ServerSocketChannel listener = ServerSocketChannel.open();
        try {
            return listener.bind(address, BACKLOG);
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    /** Stops accepting connections, and keeps the existing ones. */
    public void stopAccepting() {
        acceptor.close().awaitUninterruptibly();
        // The selector releases the socket only in its next iteration.
        loop.schedule(() -> {}, 1, TimeUnit.MILLISECONDS).awaitUninterruptibly();
    }

    /** Closes every connection and the listener, and ends the thread. */
    @Override
    public void close() {
        loop.shutdownGracefully(0, 0, TimeUnit.SECONDS).awaitUninterruptibly();
        DaemonThreads.join(thread, Duration.ofSeconds(1));
    }
}
