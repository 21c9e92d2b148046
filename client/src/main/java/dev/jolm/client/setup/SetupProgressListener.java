package dev.jolm.client.setup;

import dev.jolm.api.Resource;
import java.util.Locale;

/** Receives the progress of a setup or teardown. */
public interface SetupProgressListener {
    SetupProgressListener NONE = new SetupProgressListener() {
        @Override
        public void result(String line) {}

        @Override
        public void waiting(String activity) {}

        @Override
        public void warn(String text) {}
    };

    /** What happened to an object, in kubectl's format: {@code deployment.apps/jolm created}. */
    void result(String line);

    /** What it is currently waiting for. */
    void waiting(String activity);

    void warn(String text);

    default void result(Resource object, Object outcome) {
        String group = object.gvk().group();
        result(object.kind().toLowerCase(Locale.ROOT) + (group.isEmpty() ? "" : "." + group) + "/" + object.name() + " "
                + outcome);
    }
}
