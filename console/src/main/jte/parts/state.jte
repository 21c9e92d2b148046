@import dev.jolm.console.page.StatusColor
@import dev.jolm.console.page.DisplayNames
@param String state
<span class="badge dot ${StatusColor.of(state)}">${DisplayNames.spaced(state)}</span>
