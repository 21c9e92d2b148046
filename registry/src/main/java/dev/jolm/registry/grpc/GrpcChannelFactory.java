package dev.jolm.registry.grpc;

import com.google.common.net.HostAndPort;
import dev.jolm.api.UntrustedTextFormatter;
import dev.jolm.net.proxy.ProxyConfig;
import dev.jolm.registry.EgressAddressFilter;
import dev.jolm.registry.EgressPolicy;
import dev.jolm.registry.RegistryException;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.netty.buffer.UnpooledByteBufAllocator;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandler;
import io.grpc.netty.shaded.io.netty.channel.ChannelHandlerContext;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.ChannelOutboundHandlerAdapter;
import io.grpc.netty.shaded.io.netty.channel.ChannelPromise;
import io.grpc.netty.shaded.io.netty.channel.EventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.MultiThreadIoEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.PreferHeapByteBufAllocator;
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
final class GrpcChannelFactory {
    static final int MAX_MESSAGE_BYTES = 40 << 20;

    /** One thread serves the connections and timers of all catalogs. */
    static final EventLoopGroup EVENT_LOOP =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("catalog-io", true), NioIoHandler.newFactory());

    private static final int CONNECT_MILLIS = 10_000;
    private static final Pattern ADDRESS =
            Pattern.compile("(?:dns:(?:///)?(?=.*:))?((?:[A-Za-z0-9][A-Za-z0-9.-]*|\\[[0-9A-Fa-f:.]+]):[0-9]{1,5})");

    private GrpcChannelFactory() {}

    static ManagedChannel open(String address, Map<String, String> environment, EgressPolicy egressPolicy) {
        HostAndPort server = parse(address);
        String host = server.getHost();
        EgressAddressFilter.literal(host).ifPresent(literal -> egressPolicy.require(host, literal));
        Optional<ProxyConfig> proxy =
                ProxyConfig.forHost(host, server.getPort(), "GRPC_PROXY", environment, RegistryException::new);
        if (proxy.filter(ProxyConfig::isSecure).isPresent()) {
            throw new RegistryException("GRPC_PROXY names an HTTPS proxy; use http:// or socks5://");
        }
        // With a proxy, the proxy resolves the name.
        NettyChannelBuilder builder = proxy.isPresent()
                ? NettyChannelBuilder.forAddress(
                        InetSocketAddress.createUnresolved(host, server.getPort()), InsecureChannelCredentials.create())
                : NettyChannelBuilder.forTarget("dns:///" + server, InsecureChannelCredentials.create());
        return builder.eventLoopGroup(EVENT_LOOP)
                .channelFactory(() ->
                        socket(proxy.map(GrpcChannelFactory::tunnel).orElseGet(() -> new Guard(host, egressPolicy))))
                .proxyDetector(target -> null)
                .disableServiceConfigLookUp()
                .withOption(ChannelOption.CONNECT_TIMEOUT_MILLIS, CONNECT_MILLIS)
                // Half-received messages belong in the heap, where the memory budget covers them.
                .withOption(
                        ChannelOption.ALLOCATOR, new PreferHeapByteBufAllocator(new UnpooledByteBufAllocator(false)))
                .intercept(new ResponseMemoryInterceptor())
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
                    "\"" + UntrustedTextFormatter.oneLine(address) + "\" is not the address of a catalog server;"
                            + " use HOST:PORT, such as my-catalog.olm.svc:50051",
                    e);
        }
    }

    private static NioSocketChannel socket(ChannelHandler first) {
        var socket = new NioSocketChannel();
        socket.pipeline().addFirst(first);
        return socket;
    }

    private static ChannelHandler tunnel(ProxyConfig proxy) {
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
        private final EgressPolicy egressPolicy;

        Guard(String host, EgressPolicy egressPolicy) {
            this.host = host;
            this.egressPolicy = egressPolicy;
        }

        @Override
        public void connect(
                ChannelHandlerContext context, SocketAddress remote, SocketAddress local, ChannelPromise done)
                throws Exception {
            egressPolicy.require(host, ((InetSocketAddress) remote).getAddress());
            super.connect(context, remote, local, done);
        }
    }
}
