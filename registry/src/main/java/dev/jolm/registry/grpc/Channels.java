package dev.jolm.registry.grpc;

import com.google.common.net.HostAndPort;
import dev.jolm.model.Text;
import dev.jolm.registry.Addresses;
import dev.jolm.registry.Proxy;
import dev.jolm.registry.Reach;
import dev.jolm.registry.RegistryException;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandler;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.ChannelOutboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.ChannelPromise;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.nio.NioIoHandler;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioSocketChannel;
import io.grpc.netty.shaded.io.netty.handler.proxy.HttpProxyHandler;
import io.grpc.netty.shaded.io.netty.handler.proxy.Socks5ProxyHandler;
import io.grpc.netty.shaded.io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Opens gRPC channels to catalog servers: directly, or through the proxy that {@code GRPC_PROXY} names. */
final class Channels {
    static final int MAX_MESSAGE_BYTES = 40 << 20;

    /** One thread serves the connections and timers of all catalogs. */
    static final EventLoopGroup EVENT_LOOP =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("catalog-io", true), NioIoHandler.newFactory());

    private static final int CONNECT_MILLIS = 10_000;
    private static final Pattern ADDRESS =
            Pattern.compile("(?:dns:(?:///)?(?=.*:))?((?:[A-Za-z0-9][A-Za-z0-9.-]*|\\[[0-9A-Fa-f:.]+]):[0-9]{1,5})");

    private Channels() {}

    static ManagedChannel open(String address, Map<String, String> environment, Reach reach) {
        HostAndPort server = parse(address);
        String host = server.getHost();
        Addresses.literal(host).ifPresent(literal -> reach.require(host, literal));
        Optional<Proxy> proxy = Proxy.forHost(host, server.getPort(), "GRPC_PROXY", environment);
        // With a proxy, the proxy resolves the name.
        NettyChannelBuilder builder = proxy.isPresent()
                ? NettyChannelBuilder.forAddress(
                        InetSocketAddress.createUnresolved(host, server.getPort()), InsecureChannelCredentials.create())
                : NettyChannelBuilder.forTarget("dns:///" + server, InsecureChannelCredentials.create());
        return builder.eventLoopGroup(EVENT_LOOP)
                .channelFactory(() -> socket(proxy.map(Channels::tunnel).orElseGet(() -> new Guard(host, reach))))
                .proxyDetector(target -> null)
                .disableServiceConfigLookUp()
                .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
                .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                .userAgent("jolm")
                .build();
    }

    private static HostAndPort parse(String address) {
        Matcher parts = ADDRESS.matcher(address.strip());
        try {
            return HostAndPort.fromString(parts.matches() ? parts.group(1) : ":invalid");
        } catch (IllegalArgumentException e) {
            throw new RegistryException(
                    "\"" + Text.oneLine(address) + "\" is not the address of a catalog server;"
                            + " use HOST:PORT, such as my-catalog.olm.svc:50051",
                    e);
        }
    }

    private static NioSocketChannel socket(ChannelHandler first) {
        var socket = new NioSocketChannel();
        socket.pipeline().addFirst(first);
        return socket;
    }

    private static ChannelHandler tunnel(Proxy proxy) {
        var address = new InetSocketAddress(proxy.host(), proxy.port());
        if (proxy.isSocks()) {
            return new Socks5ProxyHandler(address, proxy.user(), proxy.password());
        }
        return proxy.user().isEmpty()
                ? new HttpProxyHandler(address)
                : new HttpProxyHandler(address, proxy.user(), proxy.password());
    }

    /** Checks the resolved address just before connecting, which prevents DNS rebinding. */
    private static final class Guard extends ChannelOutboundHandlerAdapter {
        private final String host;
        private final Reach reach;

        Guard(String host, Reach reach) {
            this.host = host;
            this.reach = reach;
        }

        @Override
        public void connect(
                ChannelHandlerContext context, SocketAddress remote, SocketAddress local, ChannelPromise done)
                throws Exception {
            reach.require(host, ((InetSocketAddress) remote).getAddress());
            super.connect(context, remote, local, done);
        }
    }
}
