@import dev.jolm.console.page.FailurePages
@import dev.jolm.console.page.Frame
@import dev.jolm.console.page.Link
@import dev.jolm.console.page.Words
@param Frame frame
@param FailurePages.View view
@template.parts.layout(frame = frame, title = view.headline(), body = @`
  <h1>This page cannot be shown</h1>
  <div id="failure" class="notice ${view.status() >= 500 || view.status() == 409 ? "bad" : "warn"}" role="alert">
    <h2>${view.headline()}</h2>
    <p class="sentence">${Words.sentence(view.message())}</p>
    @if(!view.advice().isEmpty())<p class="quiet">${view.advice()}</p>@endif
  </div>
  <p class="row"><a class="button" href="${Link.HUB.href()}">Browse the hub</a> <a class="button" href="${Link.INSTALLED.href()}">See what is installed</a></p>
`)
