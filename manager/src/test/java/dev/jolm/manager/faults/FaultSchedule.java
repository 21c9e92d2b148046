package dev.jolm.manager.faults;

import dev.jolm.testkit.ApiProxy.Call;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;

/** The mishaps of one seed, each due at one of the manager's writes for that seed's story. */
final class FaultSchedule {
    private static final int SEEDS_PER_API_SERVER_RESTART = 12;
    private static final Set<InjectedFault> LASTING = EnumSet.of(
            InjectedFault.THROTTLING, InjectedFault.SERVER_ERROR, InjectedFault.HANG_UP, InjectedFault.TIME_OUT);

    private final Random random;
    private final Map<Integer, InjectedFault> byWrite = new HashMap<>();
    private final List<String> log = new ArrayList<>();
    private int writes;
    private InjectedFault lasting;
    private int requestsLeft;
    private int cutsLeft;

    private FaultSchedule(Random random) {
        this.random = random;
    }

    static FaultSchedule undisturbed() {
        return new FaultSchedule(new Random(0));
    }

    /** Each mishap once, at any of the writes that an undisturbed run makes; but the API server takes long to restart. */
    static FaultSchedule of(long seed, int expectedWrites) {
        var schedule = new FaultSchedule(new Random(seed * 7919));
        List<InjectedFault> injectedFaults = new ArrayList<>(List.of(InjectedFault.values()));
        if (seed % SEEDS_PER_API_SERVER_RESTART != 1) {
            injectedFaults.remove(InjectedFault.API_SERVER_RESTART);
        }
        while (injectedFaults.size() < expectedWrites) {
            injectedFaults.add(null);
        }
        Collections.shuffle(injectedFaults, schedule.random);
        for (int write = 0; write < injectedFaults.size(); write++) {
            schedule.byWrite.put(write, injectedFaults.get(write));
        }
        schedule.cutsLeft = schedule.random.nextInt(3);
        return schedule;
    }

    /** The client repeats a failed request by itself, so some mishaps last for the next few requests, reads among them. */
    synchronized Optional<InjectedFault> next(Call call) {
        InjectedFault due = call.isWrite() ? byWrite.get(writes++) : null;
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

    synchronized void end() {
        byWrite.clear();
    }

    @Override
    public synchronized String toString() {
        return String.join("\n", log);
    }
}
