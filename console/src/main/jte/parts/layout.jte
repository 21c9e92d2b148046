@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import gg.jte.Content
@param PageHeaderInfo frame
@param String title
@param ConsoleLink section = null
@param String namespace = ""
@param Content body
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="htmx-config" content='{"allowEval": false, "allowScriptTags": false, "includeIndicatorStyles": false, "attributesToSettle": [], "disableInheritance": true, "historyCacheSize": 0, "refreshOnHistoryMiss": true, "responseHandling": [{"code": "204", "swap": false}, {"code": "...", "swap": true}]}'>
  <title>${title} · jolm</title>
  <link rel="icon" href="${ConsoleLink.to("assets", "logo.svg").href()}">
  <link rel="stylesheet" href="${ConsoleLink.to("assets", "console.css").href()}">
  <script src="${ConsoleLink.to("assets", "htmx.min.js").href()}"></script>
  <script src="${ConsoleLink.to("assets", "console.js").href()}"></script>
</head>
<body>
  <a class="skip" href="#main">Skip to content</a>
  <header class="top">
    <div>
      <a class="brand" href="${ConsoleLink.HUB.href()}"><img src="${ConsoleLink.to("assets", "logo.svg").href()}" alt="" width="26" height="26">jolm</a>
      <nav class="tabs" aria-label="Main">
        @template.parts.tab(link = ConsoleLink.HUB.with("namespace", namespace), label = "Hub", current = ConsoleLink.HUB.equals(section))
        @template.parts.tab(link = ConsoleLink.INSTALLED.with("namespace", namespace), label = "Installed", current = ConsoleLink.INSTALLED.equals(section))
        @template.parts.tab(link = ConsoleLink.CATALOGS.with("namespace", namespace), label = "Catalogs", current = ConsoleLink.CATALOGS.equals(section))
      </nav>
      <p class="who">${frame.describe()}</p>
      <button id="theme" type="button" aria-label="Switch between light and dark" title="Switch between light and dark">
        <svg width="18" height="18" viewBox="0 0 18 18" aria-hidden="true">
          <circle cx="9" cy="9" r="7.25" fill="none" stroke="currentColor" stroke-width="1.5"/>
          <path d="M9 2a7 7 0 0 1 0 14z" fill="currentColor"/>
        </svg>
      </button>
    </div>
  </header>
  @if(!frame.caveat().isEmpty())<p class="caveat small quiet">${frame.caveat()}</p>@endif
  <p id="offline" role="alert" hidden>The console is not responding, so this page may be out of date. If you have restarted it, open its new link.</p>
  <main id="main" tabindex="-1">
    <noscript><p class="notice warn">The console needs JavaScript to search, to stay up to date and to change anything.</p></noscript>
    ${body}
  </main>
  <p id="announcer" class="unseen" role="status"></p>
</body>
</html>
