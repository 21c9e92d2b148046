/** What an installed operator is made of, and what has happened to it. */
@NullMarked
package dev.jolm.client.installed;

import org.jspecify.annotations.NullMarked;
