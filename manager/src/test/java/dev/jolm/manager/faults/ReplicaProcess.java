package dev.jolm.manager.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jolm.manager.faults.ReplicaMain.ReplicaState;
import dev.jolm.sandbox.process.ChildProcess;
import dev.jolm.testkit.ApiServerTestProxy;
import dev.jolm.testkit.ApiServerTestProxy.Call;
import dev.jolm.testkit.ApiServerTestProxy.Reply;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One replica of the manager in a JVM of its own, with its own cache directory and proxy to the API server. */
final class ReplicaProcess implements AutoCloseable {
    /** Answers each of the replica's requests, except watches. */
    interface RequestHandler {
        Reply answer(Call call, ReplicaProcess replica) throws IOException, InterruptedException;
    }

    private final Path directory;
    private final Path logs;
    private final ApiServerTestProxy proxy;
    private ChildProcess process;
    private int starts;
    private boolean closed;

    /** @param directory its last part names the replica */
    ReplicaProcess(Path directory, Path logs, Path kubeconfig, RequestHandler handler, Runnable onWatchExpiry)
            throws IOException, GeneralSecurityException {
        this.directory = Files.createDirectories(directory);
        this.logs = logs;
        this.proxy = new ApiServerTestProxy(kubeconfig, (call, unused) -> handler.answer(call, this), onWatchExpiry);
        proxy.writeKubeconfig(directory);
        start();
    }

    ApiServerTestProxy proxy() {
        return proxy;
    }

    /** Different after each restart, as in a cluster, so a replica cannot resume its Lease. */
    synchronized String identity() {
        return directory.getFileName() + "-" + starts;
    }

    /** Sends SIGKILL, waits for the process to end, and starts another on the same cache. */
    synchronized void killAndRestart() {
        if (!closed) {
            requireAlive();
            process.close();
            start();
        }
    }

    ReplicaState state() {
        requireAlive();
        try (var socket = SocketChannel.open(UnixDomainSocketAddress.of(directory.resolve(ReplicaMain.STATE_SOCKET)))) {
            String answer = new String(Channels.newInputStream(socket).readAllBytes(), UTF_8);
            return answer.isEmpty() ? ReplicaState.STARTING : ReplicaState.valueOf(answer);
        } catch (IOException notListeningYet) {
            return ReplicaState.STARTING;
        }
    }

    void wipeCache() {
        contentOf(directory.resolve(ReplicaMain.CACHE).toFile()).forEach(File::delete);
    }

    void corruptCache() {
        contentOf(directory.resolve(ReplicaMain.CACHE).resolve("images").toFile())
                .forEach(ReplicaProcess::flipABit);
    }

    private synchronized void requireAlive() {
        if (process.exit().isDone()) {
            throw new IllegalStateException(identity() + ": "
                    + process.report("exited with status " + process.exit().join()));
        }
    }

    private synchronized void start() {
        starts++;
        // Starting JVMs is much of this test's cost, so they compile and verify as little as they can.
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote",
                "-Xmx600m",
                "-Djava.io.tmpdir=" + directory,
                "-Dlog=DEBUG",
                ReplicaMain.class.getName(),
                identity());
        process = ChildProcess.start(
                command,
                directory,
                Map.of("CLASSPATH", System.getProperty("java.class.path")),
                logs.resolve(identity() + ".log"));
    }

    /** Children first. The manager may be adding and removing files meanwhile. */
    private static Stream<File> contentOf(File file) {
        File[] children = file.listFiles();
        return Stream.concat(
                children == null ? Stream.empty() : Stream.of(children).flatMap(ReplicaProcess::contentOf),
                Stream.of(file));
    }

    private static void flipABit(File file) {
        if (file.isFile() && file.length() > 0) {
            try (var content = new RandomAccessFile(file, "rw")) {
                content.seek(content.length() / 2);
                int original = content.read();
                content.seek(content.length() / 2);
                content.write(original ^ 1);
            } catch (IOException goneMeanwhile) {
                // The others are enough.
            }
        }
    }

    @Override
    public synchronized void close() throws IOException {
        closed = true;
        process.close();
        proxy.close();
    }
}
