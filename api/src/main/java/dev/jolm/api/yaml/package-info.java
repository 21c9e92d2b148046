/** Reads YAML and JSON as Kubernetes does, keeping file and line for messages; writes YAML. */
@NullMarked
package dev.jolm.api.yaml;

import org.jspecify.annotations.NullMarked;
