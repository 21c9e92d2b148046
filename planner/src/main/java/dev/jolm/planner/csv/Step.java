package dev.jolm.planner.csv;

/** The state that a CSV goes to, and what is done on the way. */
public record Step(State state, Action action) {
    public enum Action {
        NONE,
        /** Write every object that is due. */
        INSTALL,
        /** Remove the Deployments, and whatever sends requests to them. */
        STOP,
        DELETE
    }

    static Step to(State state) {
        return new Step(state, Action.NONE);
    }
}
