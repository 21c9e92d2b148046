/** Which proxy a connection uses. */
@NullMarked
package dev.jolm.net.proxy;

import org.jspecify.annotations.NullMarked;
