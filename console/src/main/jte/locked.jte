@import dev.jolm.console.page.ErrorPages
@param ErrorPages.View view
<%-- Assets need authentication too, so this page uses the browser's default style. --%>
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="light dark">
  <title>jolm</title>
</head>
<body>
  <main id="failure" role="alert">
    <h1>${view.headline()}</h1>
    <p>${view.message()}</p>
  </main>
</body>
</html>
