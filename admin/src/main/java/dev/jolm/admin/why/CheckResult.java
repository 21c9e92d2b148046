package dev.jolm.admin.why;

import dev.jolm.admin.why.Explanation.Link;
import dev.jolm.admin.why.Explanation.RootCause;
import dev.jolm.admin.why.Explanation.State;
import dev.jolm.model.ApiType;
import java.util.Optional;

/** One object in an operator's chain, and what is wrong with it. */
record CheckResult(Link link, Optional<RootCause> cause) {
    static CheckResult of(ApiType type, String name, State state, String detail) {
        return new CheckResult(new Link(type.kind(), name, state, detail), Optional.empty());
    }

    static CheckResult hidden(ApiType type, String name) {
        return of(type, name, State.Unknown, "you may not read it");
    }

    CheckResult because(String reason, String message, String remedy) {
        return because(new RootCause(reason, message, remedy));
    }

    CheckResult because(RootCause found) {
        return new CheckResult(link, Optional.of(found));
    }
}
