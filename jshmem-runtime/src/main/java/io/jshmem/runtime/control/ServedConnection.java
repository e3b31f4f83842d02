package io.jshmem.runtime.control;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.handler.codec.LengthFieldBasedFrameDecoder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

/** One accepted connection: a stranger, who may send one small frame, until that frame proves the secret. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, which the handler hears of.
final class ServedConnection extends SimpleChannelInboundHandler<ByteBuf> implements Peer {
    private static final int MAX_HELLO_BYTES = 64;
    private static final String DECODER = "decoder";

    private final Channel channel;
    private final Secret secret;
    private final byte[] challenge;
    private final Executor executor;
    private final Peer.Handler handler;
    private final InetAddress serverAddress;
    private final InetAddress address;
    private boolean joined;
    private boolean agent;
    private int number;

    ServedConnection(Channel channel, Secret secret, byte[] challenge, Executor executor, Peer.Handler handler) {
        this.channel = channel;
        this.secret = secret;
        this.challenge = challenge;
        this.executor = executor;
        this.handler = handler;
        this.serverAddress = ((InetSocketAddress) channel.localAddress()).getAddress();
        this.address = ((InetSocketAddress) channel.remoteAddress()).getAddress();
    }

    void install(Duration limit) {
        if (!address.isLoopbackAddress()) {
            channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
            KeepAlive.options(limit)
                    .forEach((name, value) -> channel.config().setOption(NioChannelOption.of(name), value));
        }
        channel.pipeline().addLast(DECODER, decoder(MAX_HELLO_BYTES)).addLast(this);
        channel.eventLoop().schedule(this::dropIfStranger, limit.toMillis(), TimeUnit.MILLISECONDS);
        send(new Frame(Frame.Type.GREETING, ControlClient.PROTOCOL_VERSION, challenge));
    }

    private static LengthFieldBasedFrameDecoder decoder(int maxDataBytes) {
        return new LengthFieldBasedFrameDecoder(4 + Frame.HEADER_BYTES + maxDataBytes, 0, 4, 0, 4, true);
    }

    private void dropIfStranger() {
        if (!joined) {
            channel.close();
        }
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf body) {
        Frame frame = Frame.decode(body.nioBuffer());
        if (joined) {
            executor.execute(() -> handler.onFrame(this, frame));
        } else if (channel.isActive() && provesSecret(frame)) {
            joined = true;
            agent = frame.type() == Frame.Type.AGENT_HELLO;
            number = frame.number();
            channel.pipeline().replace(DECODER, DECODER, decoder(Frame.MAX_DATA_BYTES));
            send(new Frame(Frame.Type.WELCOME, number, secret.proof(Frame.Type.WELCOME, number, challenge)));
            executor.execute(() -> handler.onJoin(this));
        } else {
            channel.close();
        }
    }

    private boolean provesSecret(Frame frame) {
        return (frame.type() == Frame.Type.PE_HELLO || frame.type() == Frame.Type.AGENT_HELLO)
                && MessageDigest.isEqual(frame.data(), secret.proof(frame.type(), frame.number(), challenge));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (joined) {
            executor.execute(() -> handler.onClose(this));
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        channel.close();
    }

    @Override
    public boolean isAgent() {
        return agent;
    }

    @Override
    public int number() {
        return number;
    }

    @Override
    public InetAddress serverAddress() {
        return serverAddress;
    }

    @Override
    public InetAddress address() {
        return address;
    }

    @Override
    public void send(Frame frame) {
        if (channel.isActive()) {
            channel.writeAndFlush(Unpooled.wrappedBuffer(frame.prefix(), frame.data()));
        }
    }

    @Override
    public void close() {
        if (channel.isActive()) {
            channel.writeAndFlush(Unpooled.EMPTY_BUFFER).addListener(ChannelFutureListener.CLOSE);
        }
    }
}
