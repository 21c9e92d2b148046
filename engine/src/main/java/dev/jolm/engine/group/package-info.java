/** OperatorGroup rules: target namespaces, provided APIs, derived RBAC and copied CSVs. */
@NullMarked
package dev.jolm.engine.group;

import org.jspecify.annotations.NullMarked;
