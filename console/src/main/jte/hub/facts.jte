@import dev.jolm.console.page.UntrustedUrlValidator
@import dev.jolm.console.hub.PackagePage
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.DisplayTextFormatter
@import dev.jolm.api.ObjectKey
@import dev.jolm.api.UntrustedTextFormatter
@param PackagePage.View view
!{var detail = view.detail();}
!{var summary = detail.summary();}
!{var links = detail.links().stream().filter(link -> UntrustedUrlValidator.is(link.url())).toList();}
<aside class="card" aria-label="Facts">
  <dl class="facts">
    @template.parts.fact("Package", summary.name())
    @template.parts.fact("Channel", detail.channel())
    @template.parts.fact("Catalog", summary.catalogDisplayName() + " (" + summary.catalog() + ")")
    @if(!detail.otherCatalogs().isEmpty())
      <div>
        <dt>Also in</dt>
        @for(var other : detail.otherCatalogs())
          <dd><a href="${ConsoleLink.toPackage(new ObjectKey(summary.namespace(), summary.name()), other.toString()).href()}">${other.toString()}</a></dd>
        @endfor
      </div>
    @endif
    @template.parts.fact("Capability level", summary.capability())
    @template.parts.fact("Maturity", detail.maturity())
    @template.parts.fact("Categories", String.join(", ", summary.categories()))
    @template.parts.fact("Install modes", UntrustedTextFormatter.list(detail.installModes(), 4))
    @template.parts.fact("Needs Kubernetes", detail.minKubeVersion().isEmpty() ? "" : detail.minKubeVersion() + " or later")
    @template.parts.fact("Maintainers", UntrustedTextFormatter.list(detail.maintainers().stream().map(one -> one.name()).toList(), 6))
    @if(!links.isEmpty())
      <div>
        <dt>Links</dt>
        @for(var link : links)
          <dd><a href="${link.url()}" target="_blank" rel="noopener noreferrer nofollow">${link.name().isBlank() ? link.url() : link.name()}</a></dd>
        @endfor
      </div>
    @endif
  </dl>
  @if(!detail.images().isEmpty())
    <details>
      <summary>${DisplayTextFormatter.count(detail.images().size(), "image")}</summary>
      <ul class="list ruled">@for(var image : detail.images())<li><code>${image}</code></li>@endfor</ul>
    </details>
  @endif
</aside>
