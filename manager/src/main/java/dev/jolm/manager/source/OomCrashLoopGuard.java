package dev.jolm.manager.source;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.jolm.api.Hashes;
import dev.jolm.api.InterruptChecks;
import dev.jolm.api.memory.MemoryBudgetException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one input from ending the process again and again. A process that runs out of memory cannot write anything, so
 * a marker file is written beforehand, and the next process counts the markers that are left. That looks the same as
 * any other kill, so a refusal expires, and a successful read clears the count.
 */
final class OomCrashLoopGuard {
    private static final Logger LOG = LoggerFactory.getLogger(OomCrashLoopGuard.class);
    private static final String MARKER = ".reading";
    private static final int CRASHES_BEFORE_REFUSAL = 3;
    private static final List<Duration> REFUSALS =
            List.of(Duration.ofMinutes(1), Duration.ofMinutes(30), Duration.ofHours(12), Duration.ofDays(7));
    private static final Duration FORGOTTEN_AFTER = Duration.ofDays(30);
    /** A suspect on a slow registry must not hold up the others for long. */
    private static final Duration MAX_WAIT_FOR_TURN = Duration.ofSeconds(30);

    private record Crashes(int count, Instant last) {
        boolean refuseAt(Instant now) {
            int step = Math.min(count - CRASHES_BEFORE_REFUSAL, REFUSALS.size() - 1);
            return step >= 0 && now.isBefore(last.plus(REFUSALS.get(step)));
        }
    }

    private final Path directory;
    private final long heapBytes;
    private final Clock clock;
    private final Map<String, Crashes> suspects = new ConcurrentHashMap<>();
    private final Semaphore retryPermit = new Semaphore(1, true);

    /** Other managers may use the same directory. */
    OomCrashLoopGuard(Path directory, long heapBytes, Clock clock) {
        this.directory = directory;
        this.heapBytes = heapBytes;
        this.clock = clock;
        if (Files.isDirectory(directory)) {
            try {
                recover();
            } catch (IOException e) {
                LOG.warn("Cannot read the record of earlier crashes in {}: {}", directory, e.toString());
            }
        }
    }

    /**
     * Inputs that were being read during a crash take turns, so that the next crash tells them apart.
     *
     * @param input names the input and its revision
     * @throws MemoryBudgetException if the input is refused
     */
    Attempt begin(String input) {
        String key = Hashes.sha256(heapBytes + " " + input);
        Crashes crashes = suspects.get(key);
        if (crashes != null && crashes.refuseAt(clock.instant())) {
            throw MemoryBudgetException.crashed(crashes.count);
        }
        try {
            return new Attempt(
                    key,
                    input,
                    crashes != null && retryPermit.tryAcquire(MAX_WAIT_FOR_TURN.toSeconds(), TimeUnit.SECONDS));
        } catch (InterruptedException e) {
            throw InterruptChecks.cancellation(e);
        }
    }

    /** One read of an input. */
    final class Attempt {
        private final String key;
        private final String input;
        private final boolean hasPermit;
        private @Nullable Path marker;
        private @Nullable FileChannel lock;
        private boolean ended;

        private Attempt(String key, String input, boolean hasPermit) {
            this.key = key;
            this.input = input;
            this.hasPermit = hasPermit;
        }

        /** From now on, the end of the process counts against the input. Call it at most once. */
        synchronized void mark() {
            if (ended) {
                return;
            }
            try {
                marker = Files.createTempFile(Files.createDirectories(directory), key + ".", MARKER);
                lock = FileChannel.open(Files.writeString(marker, input), WRITE);
                // The lock ends with the process, which tells another manager that the marker is left over.
                var unused = lock.tryLock();
            } catch (IOException | OverlappingFileLockException e) {
                LOG.warn("Cannot record in {} what is being read: {}", directory, e.toString());
            }
        }

        synchronized void end(boolean succeeded) {
            ended = true;
            if (hasPermit) {
                retryPermit.release();
            }
            try (FileChannel unlocked = lock) {
                if (marker != null) {
                    Files.deleteIfExists(marker);
                }
                // A read that stayed small, such as a miss in the disk cache, does not show that the input fits.
                if (succeeded && marker != null && suspects.remove(key) != null) {
                    Files.deleteIfExists(directory.resolve(key));
                }
            } catch (IOException e) {
                LOG.warn("Cannot record in {} that a read has ended: {}", directory, e.toString());
            }
        }
    }

    /** An input's record is a file with one byte for each crash, last modified when the latest was found. */
    private void recover() throws IOException {
        Set<String> counted = new HashSet<>();
        for (Path marker : files()) {
            String name = String.valueOf(marker.getFileName());
            if (name.endsWith(MARKER) && isLeftOver(marker)) {
                String key = name.substring(0, name.indexOf('.'));
                if (counted.add(key)) {
                    LOG.warn(
                            "The previous process ended while it was reading {}; if it ran out of memory, {}",
                            Files.readString(marker),
                            MemoryBudgetException.RAISE_LIMIT);
                    Path record = Files.write(directory.resolve(key), new byte[1], CREATE, APPEND);
                    Files.setLastModifiedTime(record, FileTime.from(clock.instant()));
                }
                Files.deleteIfExists(marker);
            }
        }
        for (Path record : files()) {
            String key = String.valueOf(record.getFileName());
            if (!key.endsWith(MARKER)) {
                Instant last = Files.getLastModifiedTime(record).toInstant();
                if (last.plus(FORGOTTEN_AFTER).isBefore(clock.instant())) {
                    Files.deleteIfExists(record);
                } else {
                    suspects.put(key, new Crashes((int) Files.size(record), last));
                }
            }
        }
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }

    private static boolean isLeftOver(Path marker) throws IOException {
        try (FileChannel file = FileChannel.open(marker, WRITE)) {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException | NoSuchFileException inUseOrJustEnded) {
            return false;
        }
    }
}
