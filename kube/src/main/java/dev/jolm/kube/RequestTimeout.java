package dev.jolm.kube;

import java.time.Duration;

/** @param isTotal whether it bounds the whole request, or only how long the server may be silent */
record RequestTimeout(Duration duration, boolean isTotal) {
    RequestTimeout minusNanos(long nanos) {
        return new RequestTimeout(duration.minusNanos(nanos), isTotal);
    }
}
