@import dev.jolm.console.page.DisplayTextFormatter
@import dev.jolm.api.v0.CsvSpec
@import java.util.List
@param String heading
@param List<CsvSpec.Permission> permissions
<section class="card">
  <h2>${heading}</h2>
  @if(permissions.isEmpty())<p class="quiet">No permissions requested.</p>@endif
  @for(var permission : permissions)
    <p class="small quiet">ServiceAccount <code>${permission.serviceAccountName()}</code></p>
    <table class="rows rules">
      <thead><tr><th>Resources</th><th>API groups</th><th>Verbs</th></tr></thead>
      <tbody>
        @for(var rule : permission.rules())
          <tr>
            <td>
              <code>${String.join(", ", rule.resources().isEmpty() ? rule.nonResourceURLs() : rule.resources())}</code>
              @if(!rule.resourceNames().isEmpty())<span class="small quiet">named ${String.join(", ", rule.resourceNames())}</span>@endif
            </td>
            <td><code class="quiet">${String.join(", ", rule.apiGroups().stream().map(group -> group.isEmpty() ? "core" : group).toList())}</code></td>
            <td class="small">${DisplayTextFormatter.verbs(rule.verbs())}</td>
          </tr>
        @endfor
      </tbody>
    </table>
  @endfor
</section>
