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
final class Schedule {
    private static final int SEEDS_PER_API_SERVER_RESTART = 12;
    private static final Set<Mishap> LASTING =
            EnumSet.of(Mishap.THROTTLING, Mishap.SERVER_ERROR, Mishap.HANG_UP, Mishap.TIME_OUT);

    private final Random random;
    private final Map<Integer, Mishap> byWrite = new HashMap<>();
    private final List<String> log = new ArrayList<>();
    private int writes;
    private Mishap lasting;
    private int requestsLeft;
    private int cutsLeft;

    private Schedule(Random random) {
        this.random = random;
    }

    static Schedule undisturbed() {
        return new Schedule(new Random(0));
    }

    /** Each mishap once, at any of the writes that an undisturbed run makes; but the API server takes long to restart. */
    static Schedule of(long seed, int expectedWrites) {
        var schedule = new Schedule(new Random(seed * 7919));
        List<Mishap> mishaps = new ArrayList<>(List.of(Mishap.values()));
        if (seed % SEEDS_PER_API_SERVER_RESTART != 1) {
            mishaps.remove(Mishap.API_SERVER_RESTART);
        }
        while (mishaps.size() < expectedWrites) {
            mishaps.add(null);
        }
        Collections.shuffle(mishaps, schedule.random);
        for (int write = 0; write < mishaps.size(); write++) {
            schedule.byWrite.put(write, mishaps.get(write));
        }
        schedule.cutsLeft = schedule.random.nextInt(3);
        return schedule;
    }

    /** The client repeats a failed request by itself, so some mishaps last for the next few requests, reads among them. */
    synchronized Optional<Mishap> next(Call call) {
        Mishap due = call.isWrite() ? byWrite.get(writes++) : null;
        if (due == null) {
            return requestsLeft-- > 0 ? Optional.of(lasting) : Optional.empty();
        }
        log.add(due + " at " + call.method() + " " + call.target().replaceFirst("\\?.*", ""));
        if (LASTING.contains(due)) {
            lasting = due;
            requestsLeft = random.nextInt(5);
        } else if (due == Mishap.LAYER_CUT) {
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
