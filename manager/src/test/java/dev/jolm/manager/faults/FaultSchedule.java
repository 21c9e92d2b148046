package dev.jolm.manager.faults;

import dev.jolm.testkit.ApiServerTestProxy.Call;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The faults of one seed, each due at one of the manager's writes for that seed's scenario. */
final class FaultSchedule {
    /** Between a snapshot and its restore. Every seed in the batch has to repeat that much. */
    private static final int MAX_WRITES_LOST = 60;

    private static final Set<InjectedFault> LASTING = EnumSet.of(
            InjectedFault.THROTTLING, InjectedFault.SERVER_ERROR, InjectedFault.HANG_UP, InjectedFault.TIME_OUT);

    private final Random random;
    private final Map<Integer, InjectedFault> byWrite = new HashMap<>();
    private final List<String> log = new ArrayList<>();
    private int writes;
    private InjectedFault lasting;
    private int requestsLeft;
    private int cutsLeft;
    private boolean ended;

    private FaultSchedule(Random random) {
        this.random = random;
    }

    static FaultSchedule undisturbed() {
        return new FaultSchedule(new Random(0));
    }

    /** Each fault once, at any of the writes that an undisturbed run makes. Only some seeds have the slow ones. */
    static FaultSchedule of(long seed, int expectedWrites) {
        var schedule = new FaultSchedule(new Random(seed * 7919));
        List<InjectedFault> faults = Stream.of(InjectedFault.values())
                .filter(fault -> isIn(seed, fault))
                .collect(Collectors.toCollection(ArrayList::new));
        while (faults.size() < expectedWrites) {
            faults.add(null);
        }
        Collections.shuffle(faults, schedule.random);
        if (faults.contains(InjectedFault.ETCD_RESTORE)) {
            int restore = faults.indexOf(InjectedFault.ETCD_RESTORE);
            faults.add(
                    Math.max(0, restore - schedule.random.nextInt(10, MAX_WRITES_LOST)), InjectedFault.ETCD_SNAPSHOT);
        }
        for (int write = 0; write < faults.size(); write++) {
            schedule.byWrite.put(write, faults.get(write));
        }
        schedule.cutsLeft = schedule.random.nextInt(3);
        return schedule;
    }

    /** The periods are odd, so each fault meets every variant of the scenario. The first four seeds have them all. */
    private static boolean isIn(long seed, InjectedFault fault) {
        return switch (fault) {
            case KILL_BEFORE_WRITE -> seed % 5 == 1;
            case KILL_AFTER_WRITE -> seed % 5 == 2;
            case API_SERVER_RESTART -> seed % 15 == 3;
            case ETCD_RESTORE -> seed % 21 == 4;
            case ETCD_SNAPSHOT -> false;
            default -> true;
        };
    }

    /** The client repeats a failed request by itself, so some faults last for the next few requests, reads among them. */
    synchronized Optional<InjectedFault> next(Call call) {
        InjectedFault due = call.isWrite() ? byWrite.get(writes++) : null;
        notifyAll();
        if (due == null) {
            return requestsLeft-- > 0 ? Optional.of(lasting) : Optional.empty();
        }
        log.add(due + " at " + call.method() + " " + call.target().replaceFirst("\\?.*", ""));
        if (LASTING.contains(due)) {
            lasting = due;
            requestsLeft = random.nextInt(5);
        } else if (due == InjectedFault.LAYER_CUT) {
            cutsLeft += 1 + random.nextInt(5);
            return Optional.empty();
        }
        return Optional.of(due);
    }

    synchronized boolean cutsLayer() {
        boolean cuts = cutsLeft > 0;
        cutsLeft -= cuts ? 1 : 0;
        return cuts;
    }

    synchronized int writes() {
        return writes;
    }

    /** Returns once the scenario has had this many writes, or has ended. */
    synchronized void awaitWrites(int count) throws InterruptedException {
        while (writes < count && !ended) {
            wait();
        }
    }

    synchronized void end() {
        ended = true;
        notifyAll();
        byWrite.clear();
    }

    @Override
    public synchronized String toString() {
        return String.join("\n", log);
    }
}
