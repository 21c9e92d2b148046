@import dev.jolm.console.page.DisplayNames
@param String name
@param String source
<span class="icon hue${DisplayNames.hue(name)}" aria-hidden="true">${DisplayNames.initial(name)}@if(!source.isEmpty())<img src="${source}" alt="" loading="lazy">@endif</span>
