# Builds `cargo-combi` for each system when a version is tagged, and attaches the archives to a
# release. Their names are those that `[package.metadata.binstall]` in cargo-combi/Cargo.toml expects.
name: Release
on:
  push:
    tags: ["v[0-9]*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  build:
    strategy:
      matrix:
        include:
          # musl links statically, so one binary serves every distribution.
          - { target: x86_64-unknown-linux-musl, os: ubuntu-latest }
          - { target: aarch64-unknown-linux-musl, os: ubuntu-24.04-arm }
          - { target: x86_64-apple-darwin, os: macos-latest }
          - { target: aarch64-apple-darwin, os: macos-latest }
          - { target: x86_64-pc-windows-msvc, os: windows-latest, suffix: .exe }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: cargo-combi${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@v7
      - name: Check that the tag is the version
        run: |
          id=$(cargo pkgid --package cargo-combi)
          test "v${id##*[#@]}" = "$GITHUB_REF_NAME"
      - run: rustup target add "$TARGET"
      - run: cargo build --locked --release --package cargo-combi --target "$TARGET"
      - name: Pack it with its licences
        run: |
          cp "target/$TARGET/release/$PROGRAM" cargo-combi/
          tar -czf "cargo-combi-$TARGET.tar.gz" -C cargo-combi "$PROGRAM" LICENSE-APACHE LICENSE-MIT
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: cargo-combi-*.tar.gz
          if-no-files-found: error

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with: { merge-multiple: true }
      - run: sha256sum cargo-combi-*.tar.gz > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes cargo-combi-*.tar.gz SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
