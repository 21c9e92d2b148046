package dev.jolm.client.troubleshoot;

import dev.jolm.api.ApiType;
import dev.jolm.client.troubleshoot.TroubleshootingReport.Link;
import dev.jolm.client.troubleshoot.TroubleshootingReport.RootCause;
import dev.jolm.client.troubleshoot.TroubleshootingReport.State;
import java.util.Optional;

/** One object in an operator's chain, and what is wrong with it. */
record ChainLinkResult(Link link, Optional<RootCause> cause) {
    static ChainLinkResult of(ApiType type, String name, State state, String detail) {
        return new ChainLinkResult(new Link(type.kind(), name, state, detail), Optional.empty());
    }

    static ChainLinkResult hidden(ApiType type, String name) {
        return of(type, name, State.Unknown, "you do not have permission to read it");
    }

    ChainLinkResult because(String reason, String message, String remedy) {
        return because(new RootCause(reason, message, remedy));
    }

    ChainLinkResult because(RootCause found) {
        return new ChainLinkResult(link, Optional.of(found));
    }
}
