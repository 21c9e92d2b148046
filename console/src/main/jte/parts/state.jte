@import dev.jolm.console.page.StatusColor
@import dev.jolm.console.page.DisplayTextFormatter
@param String state
<span class="badge dot ${StatusColor.of(state)}">${DisplayTextFormatter.spaced(state)}</span>
