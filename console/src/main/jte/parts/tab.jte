@import dev.jolm.console.page.ConsoleLink
@param ConsoleLink link
@param String label
@param boolean current
<a id="tab-${label}" href="${link.href()}" aria-current="${current ? "page" : null}">${label}</a>
