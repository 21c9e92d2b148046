@import dev.jolm.console.page.DisplayTextFormatter
@param String name
@param String source
<span class="icon hue${DisplayTextFormatter.hue(name)}" aria-hidden="true">${DisplayTextFormatter.initial(name)}@if(!source.isEmpty())<img src="${source}" alt="" loading="lazy">@endif</span>
