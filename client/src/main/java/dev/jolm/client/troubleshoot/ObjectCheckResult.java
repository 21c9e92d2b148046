package dev.jolm.client.troubleshoot;

import dev.jolm.api.ApiType;
import dev.jolm.client.troubleshoot.TroubleshootingReport.Link;
import dev.jolm.client.troubleshoot.TroubleshootingReport.RootCause;
import dev.jolm.client.troubleshoot.TroubleshootingReport.State;
import java.util.Optional;

/** One object in an operator's chain, and what is wrong with it. */
record ObjectCheckResult(Link link, Optional<RootCause> cause) {
    static ObjectCheckResult of(ApiType type, String name, State state, String detail) {
        return new ObjectCheckResult(new Link(type.kind(), name, state, detail), Optional.empty());
    }

    static ObjectCheckResult hidden(ApiType type, String name) {
        return of(type, name, State.Unknown, "you do not have permission to read it");
    }

    ObjectCheckResult because(String reason, String message, String remedy) {
        return because(new RootCause(reason, message, remedy));
    }

    ObjectCheckResult because(RootCause found) {
        return new ObjectCheckResult(link, Optional.of(found));
    }
}
