@import dev.jolm.console.page.DisplayTextFormatter
@import dev.jolm.engine.permission.PermissionSummaryLine
@import java.util.List
@param List<PermissionSummaryLine> permissions
@param boolean gained = true
@if(permissions.isEmpty())
  <p class="quiet">None.</p>
@else
  <table class="rows rules">
    <thead><tr><th>Resources</th><th>Verbs</th><th>Where</th></tr></thead>
    <tbody>
      @for(var permission : permissions)
        <tr>
          <td>
            <code>${String.join(", ", permission.resources())}</code>
            @if(!permission.names().isEmpty())<span class="small quiet">named ${String.join(", ", permission.names())}</span>@endif
            @if(gained && permission.isDangerous())<p class="small toned bad"><strong>Dangerous:</strong> ${permission.danger()}</p>@endif
          </td>
          <td class="small">${DisplayTextFormatter.verbs(permission.verbs())}</td>
          <td class="small">
            ${permission.namespaces().isEmpty() ? "Cluster-wide" : String.join(", ", permission.namespaces())}
            @if(!permission.holder().equals(PermissionSummaryLine.OPERATOR))<p class="quiet">for ${permission.holder()}</p>@endif
          </td>
        </tr>
      @endfor
    </tbody>
  </table>
@endif
