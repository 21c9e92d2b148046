@import dev.jolm.console.installed.UninstallPage
@import dev.jolm.console.page.StatusColor
@import dev.jolm.console.page.DisplayTextFormatter
@import dev.jolm.api.UntrustedTextFormatter
@param UninstallPage.Review view
!{var uninstall = view.uninstall();}
@template.parts.notes(notes = uninstall.refusal().stream().toList(), tone = StatusColor.bad, heading = "This change is blocked")
@template.parts.notes(notes = view.lacks(), tone = StatusColor.warn, heading = "Missing permissions")
@template.parts.notes(notes = uninstall.notes())
@template.installed.items(heading = "Remove", items = uninstall.toDelete())
@template.installed.items(heading = "Keep", items = uninstall.toKeep())
@if(view.confirm().isPresent())
  @template.parts.confirm(link = view.confirm().get(), verb = "Uninstall", destroys = true, summary = "Removes " + UntrustedTextFormatter.list(uninstall.packages(), 5) + ": " + DisplayTextFormatter.count(uninstall.toDelete().size(), "object"))
@endif
