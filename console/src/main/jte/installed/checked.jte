@import dev.jolm.console.installed.CreateOperandPages
@import dev.jolm.console.page.StatusColor
@param CreateOperandPages.Checked view
<div class="notice ${view.warnings().isEmpty() ? StatusColor.good : StatusColor.warn}">
  <h2 data-announce>The cluster would accept it</h2>
  @for(var warning : view.warnings())<p class="sentence">Warning: ${warning}</p>@endfor
</div>
