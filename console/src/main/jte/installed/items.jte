@import dev.jolm.client.uninstall.UninstallItem
@import dev.jolm.console.page.DisplayNames
@import java.util.List
@param String heading
@param List<UninstallItem> items
@if(!items.isEmpty())
  <section id="${heading}" class="card">
    <h2>${heading}</h2>
    <ul class="list ruled">
      @for(var item : items)
        <li>${item.kind()} <code class="quiet">${item.object().key().toString()}</code><p class="small quiet">${item.noteWith(DisplayNames::checkbox)}</p></li>
      @endfor
    </ul>
  </section>
@endif
