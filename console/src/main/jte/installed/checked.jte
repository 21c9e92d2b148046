@import dev.jolm.console.installed.CreateOperandPages
@import dev.jolm.console.page.StatusColor
@param CreateOperandPages.Checked view
<div class="notice ${view.warnings().isEmpty() ? StatusColor.good : StatusColor.warn}">
  <h2 data-announce>${view.anyway().isPresent() ? "It has not been created yet" : "The cluster would accept it"}</h2>
  @for(var warning : view.warnings())<p class="sentence">Warning: ${warning}</p>@endfor
  @if(view.anyway().isPresent())<p><button id="anyway" type="button" hx-post="${view.anyway().get().href()}" hx-target="#result">Create anyway</button></p>@endif
</div>
