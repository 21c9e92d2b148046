@import dev.jolm.console.task.SubscriptionSettings
@param SubscriptionSettings settings
<fieldset>
  <legend>Upgrade approval</legend>
  @template.parts.choice(name = "approval", value = "Automatic", checked = !settings.manual(), label = "Automatic", hint = "Upgrades are installed when they become available.")
  @template.parts.choice(name = "approval", value = "Manual", checked = settings.manual(), label = "Manual", hint = "Each upgrade waits for your approval.")
</fieldset>
<fieldset>
  <legend>Safeguards</legend>
  @template.parts.choice(name = "hold", checked = settings.holdsNewPermissions(), label = "Hold new permissions", hint = "An upgrade that adds permissions waits for your approval.")
  @template.parts.choice(name = "rollback", checked = settings.rollsBack(), label = "Roll back on failure", hint = "An upgrade that fails to start is rolled back.")
</fieldset>
<fieldset>
  <legend>Old bundles</legend>
  @template.parts.choice(name = "convert", checked = settings.converts(), label = "Convert removed APIs", hint = "Only the manifests are converted. The operator's code may still call APIs that are gone.")
</fieldset>
<details open="${!(settings.patches() + settings.imageRewrites()).isEmpty()}">
  <summary>Patches and image rewrites</summary>
  <div class="stack">
  <label class="field">
    <span>Patches</span>
    <textarea id="patches" name="patches" spellcheck="false" autocapitalize="off">${settings.patches()}</textarea>
    <small>A YAML list as in Kustomize, for the operator's Deployments.</small>
  </label>
  <label class="field">
    <span>Image rewrites</span>
    <textarea id="rewrites" name="rewrites" class="short" spellcheck="false" autocapitalize="off" placeholder="registry.example=mirror.example">${settings.imageRewrites()}</textarea>
  </label>
  </div>
</details>
