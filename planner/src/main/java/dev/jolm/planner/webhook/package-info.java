/** What a CSV's webhooks and owned APIServices become. */
@NullMarked
package dev.jolm.planner.webhook;

import org.jspecify.annotations.NullMarked;
