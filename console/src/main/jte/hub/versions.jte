@import dev.jolm.console.hub.UpgradeGraphLayout
@import dev.jolm.console.hub.PackagePage
@param PackagePage.View view
!{var detail = view.detail();}
!{var drawing = view.drawing();}
<section class="card">
  <h2>Upgrade graph of ${detail.channel()}</h2>
  <p class="row legend small quiet">
    <span><svg width="24" height="8" aria-hidden="true"><path d="M1 4h22"/></svg> replaces</span>
    <span><svg width="24" height="8" aria-hidden="true"><path class="skips" d="M1 4h22"/></svg> skips</span>
    <span><svg width="24" height="8" aria-hidden="true"><path class="chosen" d="M1 4h22"/></svg> upgrades directly to ${detail.release().version()}</span>
  </p>
  <div class="graph">
    <svg width="${drawing.width()}" height="${drawing.height()}" role="group" aria-label="Releases, highest first">
      @for(var line : drawing.lines())<path class="${line.style()}" d="${line.path()}"/>@endfor
      @for(var row : drawing.rows())
        <a href="${view.at("versions", detail.channel(), row.release().version()).href()}" class="${row.leadsToChosen() ? "source" : null}" aria-current="${row.chosen() ? "true" : null}">
          <rect x="1" y="${row.y() - UpgradeGraphLayout.ROW_HEIGHT / 2 + 1}" width="99.5%" height="${UpgradeGraphLayout.ROW_HEIGHT - 2}" rx="6"/>
          <circle cx="${drawing.spine()}" cy="${row.y()}" r="5"/>
          <text x="${drawing.spine() + 16}" y="${row.y() + 5}">${row.release().version()}</text>
          <text x="${drawing.noteColumn()}" y="${row.y() + 5}">
            @if(row.head())<tspan class="good">(head)</tspan>@endif
            @if(!row.release().deprecation().isEmpty())<tspan class="warn">(deprecated)</tspan>@endif
            <tspan class="plain">${row.note()}</tspan>
          </text>
        </a>
      @endfor
    </svg>
  </div>
</section>
<section class="card">
  <h2>Channels</h2>
  <table>
    <thead><tr><th>Name</th><th>Head</th><th>Releases</th></tr></thead>
    <tbody>
      @for(var channel : detail.channels())
        <tr>
          <td>
            <a href="${view.at("versions", channel.name(), "").href()}">${channel.name()}</a>
            @if(channel.isDefault())<span class="badge plain">Default</span>@endif
            @if(!channel.deprecation().isEmpty())<span class="badge warn">Deprecated</span>@endif
          </td>
          <td>${channel.version()}</td>
          <td>${channel.releases().size()}</td>
        </tr>
      @endfor
    </tbody>
  </table>
</section>
