@import dev.jolm.console.hub.CatalogPages
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@param PageHeaderInfo frame
@param CatalogPages.AddView view
@template.parts.layout(frame = frame, title = "Add a catalog", section = ConsoleLink.CATALOGS, body = @`
  <a class="crumb" href="${ConsoleLink.CATALOGS.href()}">Catalogs</a>
  <div class="head"><div class="titles"><h1>Add a catalog</h1><p>Its operators can ask for any permission, so add only one that you trust.</p></div></div>
  @template.parts.notes(notes = view.notes())
  <form class="card slim" hx-post="${ConsoleLink.to("catalogs", "new").href()}" hx-target="#result">
    <div class="inline-fields">
      <label class="field"><span>Name</span><input id="name" name="name" required autocomplete="off" autofocus><small>Lower-case letters, digits, dashes and dots.</small></label>
      <label class="field">
        <span>Namespace</span><input id="namespace" name="namespace" value="${view.namespace()}" list="namespaces" required autocomplete="off">
        <small>A catalog in the manager’s namespace, usually olm, is available to all namespaces.</small>
      </label>
    </div>
    @template.parts.suggestions(id = "namespaces", values = view.namespaces())
    <label class="field"><span>Title (optional)</span><input id="title" name="title" autocomplete="off"></label>
    <fieldset class="inline-fields">
      <legend>Source</legend>
      @template.parts.choice(name = "kind", value = "image", checked = true, label = "An image", hint = "Such as registry.example.com/catalog:latest")
      @template.parts.choice(name = "kind", value = "address", label = "A gRPC server", hint = "Such as catalog.example.com:50051")
    </fieldset>
    <label class="field"><span>Image or address</span><input id="location" name="location" required autocomplete="off" spellcheck="false"></label>
    <div class="inline-fields for-image">
      <label class="field"><span>Poll interval</span><input id="interval" name="interval" value="30m" autocomplete="off"><small>How often to check for a newer image. Leave empty to disable polling.</small></label>
      <label class="field"><span>Pull secret (optional)</span><input id="secret" name="secret" autocomplete="off"><small>The name of a Secret in the same namespace.</small></label>
    </div>
    <div id="result"></div>
    <p><button id="confirm" class="primary">Add catalog</button></p>
  </form>
`)
