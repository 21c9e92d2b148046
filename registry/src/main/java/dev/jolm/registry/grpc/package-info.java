/** The server and the client of the catalog gRPC API. */
@NullMarked
package dev.jolm.registry.grpc;

import org.jspecify.annotations.NullMarked;
