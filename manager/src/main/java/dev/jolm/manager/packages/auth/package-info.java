/** Delegates the package API's authentication and authorization to the API server. */
@NullMarked
package dev.jolm.manager.packages.auth;

import org.jspecify.annotations.NullMarked;
