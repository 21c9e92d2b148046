@import dev.jolm.console.hub.InstallPage
@import dev.jolm.console.page.DisplayTextFormatter
@param InstallPage.Unchecked view
<div class="notice warn" role="alert">
  <h2 data-announce>${view.failure().headline()}</h2>
  <p class="sentence">${DisplayTextFormatter.sentence(view.failure().message())}</p>
</div>
<section id="yaml" class="card">
  <h2>As YAML, to commit or to give to an administrator</h2>
  <p class="quiet">It has not been checked against the cluster.</p>
  <pre tabindex="0">${view.manifests()}</pre>
</section>
