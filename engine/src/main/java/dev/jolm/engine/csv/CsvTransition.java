package dev.jolm.engine.csv;

/** A CSV's next state, and the action to take. */
public record CsvTransition(CsvState state, Action action) {
    public enum Action {
        NONE,
        /** Apply all of the CSV's objects. */
        INSTALL,
        /** Delete the Deployments, and the objects that route requests to them. */
        STOP,
        DELETE
    }

    static CsvTransition to(CsvState state) {
        return new CsvTransition(state, Action.NONE);
    }
}
