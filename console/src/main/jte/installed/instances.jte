@import dev.jolm.console.installed.OperatorPage
@import dev.jolm.console.page.PageHeaderInfo
@param PageHeaderInfo frame
@param OperatorPage.Apis view
!{var page = view.heading().link().then("instances");}
@template.installed.operator(frame = frame, heading = view.heading(), tab = "instances", page = page, content = @`
  @if(view.listings().isEmpty())
    <div class="empty"><h2>No APIs</h2><p>This operator provides none, or its release is not installed yet.</p></div>
  @endif
  @for(var listing : view.listings())
    !{var api = listing.api();}
    <section class="card">
      <div class="head">
        <div class="titles">
          <h2>${api.gvk().kind()} <code class="quiet">${api.gvk().apiVersion()}</code></h2>
          <p class="quiet clamp">${api.description()}</p>
        </div>
        @if(api.type().isPresent())
          <a id="create-${api.name()}" class="button" href="${page.then(api.name()).then("new").href()}">Create ${api.gvk().kind()}…</a>
        @endif
      </div>
      @template.parts.notes(notes = listing.notes())
      @if(listing.instances().isEmpty())
        <p class="small quiet">${api.type().isEmpty() ? "The cluster does not currently serve this API." : listing.notes().isEmpty() ? "There are none yet." : "None are visible to you."}</p>
      @else
        <table class="rows">
          <thead><tr><th>Name</th><th>Namespace</th><th>State</th><th>Created</th></tr></thead>
          <tbody>
            @for(var instance : listing.instances())
              <tr>
                <td><strong>${instance.key().name()}</strong></td>
                <td>${instance.key().namespace()}</td>
                <td>@if(instance.state().isEmpty())<span class="quiet">Not reported</span>@else@template.parts.state(instance.state())@endif</td>
                <td class="quiet">@template.parts.time(instance.created())</td>
              </tr>
            @endfor
          </tbody>
        </table>
        @if(listing.total() > listing.instances().size())<p class="small quiet">These are the first ${listing.instances().size()} of ${listing.total()}.</p>@endif
      @endif
    </section>
  @endfor
`)
