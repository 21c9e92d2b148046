# A GitHub Actions workflow that publishes a release for each tag such as v1.2.3.
# It expects the operator's Helm chart in chart/, and its image in the registry.
name: Publish the operator

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

# Two pushes to the catalog's tag must not overlap.
concurrency: publish

env:
  PACKAGE: shop
  REGISTRY: ${{ vars.REGISTRY }}

jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.JOLM_REPOSITORY }}
          ref: ${{ vars.JOLM_COMMIT }}
          path: .jolm
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: 21
      - uses: docker/login-action@v3
        with:
          registry: ${{ vars.REGISTRY_HOST }}
          username: ${{ secrets.REGISTRY_USER }}
          password: ${{ secrets.REGISTRY_PASSWORD }}

      - name: Put jolm on the path
        run: echo "$PWD/.jolm" >>"$GITHUB_PATH"

      - name: Create the bundle
        run: |
          version=${GITHUB_REF_NAME#v}
          jolm bundle create chart --package "$PACKAGE" --version "$version" --out bundle \
            --set "image=$REGISTRY/$PACKAGE:$version"

      # The last step signs all that the catalog holds, so only what this key has signed before may be read.
      - name: Write the signature policy
        env:
          COSIGN_PUBLIC_KEY: ${{ vars.COSIGN_PUBLIC_KEY }}
        run: |
          printenv COSIGN_PUBLIC_KEY >cosign.pub
          echo "registries: [{prefix: '$REGISTRY', keys: [cosign.pub]}]" >policy.yaml

      - name: Test it, and the upgrade from the published release if there is one
        run: |
          if jolm verify --signature-policy policy.yaml "$REGISTRY/catalog:latest"; then
            jolm check "$REGISTRY/catalog:latest" ./bundle --signature-policy policy.yaml
            jolm try "$REGISTRY/catalog:latest" ./bundle --from previous --signature-policy policy.yaml
          else
            jolm try ./bundle
          fi

      - name: Sign and publish
        env:
          COSIGN_KEY: ${{ secrets.COSIGN_KEY }}
          COSIGN_PASSWORD: ${{ secrets.COSIGN_PASSWORD }}
        run: |
          bundle=$(jolm bundle push ./bundle "$REGISTRY/$PACKAGE-bundle:$GITHUB_REF_NAME" --strict --sign-key env://COSIGN_KEY)
          jolm catalog push "$REGISTRY/catalog:latest" "$bundle" "$REGISTRY/catalog:latest" \
            --signature-policy policy.yaml --sign-key env://COSIGN_KEY
