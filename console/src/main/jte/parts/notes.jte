@import dev.jolm.console.page.StatusColor
@import dev.jolm.console.page.DisplayTextFormatter
@import java.util.List
@param List<String> notes
@param StatusColor tone = null
@param String heading = ""
@if(!notes.isEmpty())
  <div class="notice ${tone}">
    @if(!heading.isEmpty())<h2>${heading}</h2>@endif
    @for(var note : notes)<p class="sentence">${DisplayTextFormatter.sentence(note)}</p>@endfor
  </div>
@endif
