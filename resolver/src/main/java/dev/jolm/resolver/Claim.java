package dev.jolm.resolver;

import dev.jolm.model.Gvk;

/** Something that only one release in a namespace can have. */
sealed interface Claim {
    record OnPackage(String name) implements Claim {}

    record OnName(String name) implements Claim {}

    record OnApi(Gvk api) implements Claim {}
}
