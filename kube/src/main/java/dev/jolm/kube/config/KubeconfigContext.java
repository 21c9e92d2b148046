package dev.jolm.kube.config;

/** The selected context, with the entries that it names. */
public record KubeconfigContext(KubeconfigEntry cluster, KubeconfigEntry user, String namespace) {}
