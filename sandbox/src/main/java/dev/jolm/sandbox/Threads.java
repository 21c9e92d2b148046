package dev.jolm.sandbox;

import java.util.concurrent.ThreadFactory;

/** Background threads that do not keep the JVM alive. */
final class Threads {
    private Threads() {}

    static ThreadFactory named(String name) {
        return task -> {
            var thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }
}
