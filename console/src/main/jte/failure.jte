@import dev.jolm.console.page.ErrorPages
@import dev.jolm.console.page.PageHeaderInfo
@import dev.jolm.console.page.ConsoleLink
@import dev.jolm.console.page.DisplayTextFormatter
@param PageHeaderInfo frame
@param ErrorPages.View view
@template.parts.layout(frame = frame, title = view.headline(), body = @`
  <h1>This page cannot be shown</h1>
  <div id="failure" class="notice ${view.status() >= 500 || view.status() == 409 ? "bad" : "warn"}" role="alert">
    <h2>${view.headline()}</h2>
    <p class="sentence">${DisplayTextFormatter.sentence(view.message())}</p>
    @if(!view.advice().isEmpty())<p class="quiet">${view.advice()}</p>@endif
  </div>
  <p class="row"><a class="button" href="${ConsoleLink.HUB.href()}">Browse the hub</a> <a class="button" href="${ConsoleLink.INSTALLED.href()}">View installed operators</a></p>
`)
