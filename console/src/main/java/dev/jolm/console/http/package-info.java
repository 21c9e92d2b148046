/** A small single-user web server on loopback, and its access checks. */
@NullMarked
package dev.jolm.console.http;

import org.jspecify.annotations.NullMarked;
