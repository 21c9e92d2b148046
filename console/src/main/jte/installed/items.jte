@import dev.jolm.client.uninstall.UninstallPlanEntry
@import dev.jolm.console.page.DisplayTextFormatter
@import java.util.List
@param String heading
@param List<UninstallPlanEntry> items
@if(!items.isEmpty())
  <section id="${heading}" class="card">
    <h2>${heading}</h2>
    <ul class="list ruled">
      @for(var item : items)
        <li>${item.kind()} <code class="quiet">${item.object().key().toString()}</code><p class="small quiet">${item.noteWith(DisplayTextFormatter::checkbox)}</p></li>
      @endfor
    </ul>
  </section>
@endif
