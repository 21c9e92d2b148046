/** The memory budget that the manager divides between namespaces, and the calls that parsers charge it with. */
@NullMarked
package dev.jolm.api.memory;

import org.jspecify.annotations.NullMarked;
