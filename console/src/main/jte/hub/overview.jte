@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.MarkdownRenderer
@import dev.jolm.console.hub.PackagePage
@param PackagePage.View view
!{var detail = view.detail();}
<section class="card" aria-label="Description">
  @if(detail.description().isBlank())
    <p class="quiet">No description provided.</p>
  @else
    <div class="prose">${MarkdownRenderer.of(detail.description())}</div>
  @endif
</section>
<section class="card">
  <h2>Provided APIs</h2>
  @if(detail.apis().isEmpty())
    <p class="quiet">It provides none.</p>
  @else
    <ul class="list ruled">
      @for(var api : detail.apis())
        <li>
          <p class="row"><strong>${api.api().kind()}</strong> <code class="quiet">${api.api().apiVersion()}</code> @if(api.internal())<span class="badge plain">Internal</span>@endif</p>
          <p class="quiet clamp">${api.description()}</p>
        </li>
      @endfor
    </ul>
  @endif
</section>
<section class="card">
  <h2>Dependencies</h2>
  @if(detail.release().dependencies().isEmpty())
    <p class="quiet">Its catalog lists none.</p>
  @else
    <ul class="list ruled">
      @for(var dependency : detail.release().dependencies())
        <li>
          Requires
          @if(dependency.packageName().isEmpty())${dependency.description()}
          @elseif(view.missing().contains(dependency.packageName()))${dependency.description()}, which no catalog here has. <a href="${ConsoleLink.CATALOGS.href()}">Add a catalog</a> that does.
          @else<a href="${view.linkTo(dependency.packageName()).href()}">${dependency.description()}</a>@endif
        </li>
      @endfor
    </ul>
  @endif
</section>
