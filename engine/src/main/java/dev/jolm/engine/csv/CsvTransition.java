package dev.jolm.engine.csv;

/** The state that a CSV goes to, and what is done on the way. */
public record CsvTransition(CsvState state, Action action) {
    public enum Action {
        NONE,
        /** Write every object that is due. */
        INSTALL,
        /** Remove the Deployments, and whatever sends requests to them. */
        STOP,
        DELETE
    }

    static CsvTransition to(CsvState state) {
        return new CsvTransition(state, Action.NONE);
    }
}
