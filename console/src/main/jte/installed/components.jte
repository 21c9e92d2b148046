@import dev.jolm.console.installed.OperatorPage
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.StatusColor
@import java.util.Locale
@param PageHeaderInfo frame
@param OperatorPage.Components view
@template.installed.operator(frame = frame, heading = view.heading(), tab = "components", page = view.heading().link().then("components"), content = @`
  @if(view.parts().isEmpty())
    <div class="empty">
      <h2>No components to show</h2>
      <p>${view.lack().map(lack -> lack + " Those cluster-wide objects list the components.").orElse("They appear here as they are created.")}</p>
    </div>
  @else
    <div class="card flush">
      <table class="rows">
        <thead><tr><th>Kind</th><th>Name</th><th>State</th></tr></thead>
        <tbody>
          @for(var part : view.parts())
            <tr>
              <td>${part.kind()}</td>
              <td><code>${part.key().toString()}</code></td>
              <td>
                @if(part.condition().isPresent())
                  !{var condition = part.condition().get();}
                  !{var holds = condition.status().equals("True");}
                  <span class="badge dot ${holds ? StatusColor.good : StatusColor.warn}" title="${condition.message()}">${holds ? condition.type() : "Not " + condition.type().toLowerCase(Locale.ROOT)}</span>
                @endif
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    </div>
  @endif
`)
