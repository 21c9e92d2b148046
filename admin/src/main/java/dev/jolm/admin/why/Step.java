package dev.jolm.admin.why;

import dev.jolm.admin.why.Explanation.Link;
import dev.jolm.admin.why.Explanation.RootCause;
import dev.jolm.admin.why.Explanation.State;
import dev.jolm.model.ApiType;
import java.util.Optional;

/** A link of the chain, and what is wrong there. */
record Step(Link link, Optional<RootCause> cause) {
    static Step of(ApiType type, String name, State state, String detail) {
        return new Step(new Link(type.kind(), name, state, detail), Optional.empty());
    }

    static Step hidden(ApiType type, String name) {
        return of(type, name, State.Unknown, "you may not read it");
    }

    Step because(String reason, String message, String remedy) {
        return because(new RootCause(reason, message, remedy));
    }

    Step because(RootCause found) {
        return new Step(link, Optional.of(found));
    }
}
