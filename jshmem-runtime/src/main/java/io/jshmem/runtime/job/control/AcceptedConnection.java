package io.jshmem.runtime.job.control;

import static java.util.Objects.requireNonNull;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The server's end of a control connection. The client may send only one small frame, which must authenticate it. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, and the handler is told of that.
final class AcceptedConnection extends SimpleChannelInboundHandler<ByteBuf> implements ControlConnection {
    private static final int MAX_HELLO_BYTES = 64;
    private static final String DECODER = "decoder";

    private final Channel channel;
    private final JobSecret secret;
    private final byte[] challenge;
    private final Executor executor;
    private final ControlConnection.Handler handler;

    /** Null until the client has authenticated. */
    private @Nullable FrameSigner receiving;

    private @Nullable Client client;

    AcceptedConnection(
            Channel channel, JobSecret secret, byte[] challenge, Executor executor, ControlConnection.Handler handler) {
        this.channel = channel;
        this.secret = secret;
        this.challenge = challenge;
        this.executor = executor;
        this.handler = handler;
    }

    void install(Duration timeout) {
        if (!ipOf(channel.remoteAddress()).isLoopbackAddress()) {
            channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
            TcpKeepAlive.options(timeout)
                    .forEach((name, value) -> channel.config().setOption(NioChannelOption.of(name), value));
        }
        channel.pipeline().addLast(DECODER, decoder(MAX_HELLO_BYTES)).addLast(this);
        channel.eventLoop().schedule(this::closeIfUnauthenticated, timeout.toMillis(), TimeUnit.MILLISECONDS);
        channel.writeAndFlush(
                bytesOf(new ControlFrame(ControlFrame.Type.GREETING, ControlClient.PROTOCOL_VERSION, challenge)));
    }

    private static LengthFieldBasedFrameDecoder decoder(int maxDataBytes) {
        return new LengthFieldBasedFrameDecoder(4 + ControlFrame.HEADER_BYTES + maxDataBytes, 0, 4, 0, 4, true);
    }

    private void closeIfUnauthenticated() {
        if (receiving == null) {
            channel.close();
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf body) throws ProtocolException {
        ControlFrame signed = ControlFrame.decode(body.nioBuffer());
        if (receiving == null) {
            join(signed);
        } else if (channel.isActive()) {
            ControlFrame frame = receiving.check(signed);
            executor.execute(() -> handler.onFrame(this, frame));
        }
    }

    private void join(ControlFrame signed) throws ProtocolException {
        byte[] data = FrameSigner.unsignedData(signed);
        FrameSigner signer = FrameSigner.ofClient(secret, challenge, data);
        ControlFrame hello = signer.check(signed);
        byte[] dialedAddress = Arrays.copyOfRange(data, FrameSigner.NONCE_BYTES, data.length);
        if (!channel.isActive()
                || (dialedAddress.length > 0
                        && !Arrays.equals(
                                dialedAddress, FrameSigner.endpoint((InetSocketAddress) channel.localAddress())))) {
            throw new ProtocolException("the hello was meant for another address");
        }
        receiving = signer;
        boolean agent = hello.type() == ControlFrame.Type.AGENT_HELLO;
        client = new Client(agent, hello.number(), ipOf(channel.remoteAddress()), ipOf(channel.localAddress()));
        channel.pipeline()
                .replace(DECODER, DECODER, decoder(ControlFrame.MAX_DATA_BYTES + FrameSigner.SIGNATURE_BYTES));
        FrameSigner sending = FrameSigner.ofServer(secret, challenge, data);
        // Frames are signed on the channel's thread, in the order in which they are sent.
        channel.pipeline().addLast(new ChannelOutboundHandlerAdapter() {
            @Override
            public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
                context.write(message instanceof ControlFrame frame ? bytesOf(sending.sign(frame)) : message, promise);
            }
        });
        send(ControlFrame.of(ControlFrame.Type.WELCOME, hello.number()));
        executor.execute(() -> handler.onJoin(this));
    }

    private static InetAddress ipOf(SocketAddress address) {
        return ((InetSocketAddress) address).getAddress();
    }

    private static ByteBuf bytesOf(ControlFrame frame) {
        return Unpooled.wrappedBuffer(frame.prefix(), frame.data());
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (receiving != null) {
            executor.execute(() -> handler.onClose(this));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        channel.close();
    }

    @Override
    public Client client() {
        return requireNonNull(client);
    }

    @Override
    public void send(ControlFrame frame) {
        if (channel.isActive()) {
            channel.writeAndFlush(frame);
        }
    }

    @Override
    public void close() {
        if (channel.isActive()) {
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        }
    }
}
