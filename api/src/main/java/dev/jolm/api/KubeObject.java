package dev.jolm.api;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** An object of any kind. */
public record KubeObject(ObjectNode json) implements Resource {}
