name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
env:
  FEED: ${{ github.server_url }}/${{ github.repository }}/releases/latest/download/feed.json
  KEY: ${{ vars.UPDATE_PUBLIC_KEY }}
jobs:
  test:
    uses: ./.github/workflows/test.yml
  linux:
    runs-on: ubuntu-24.04
    # The oldest system that it should run on, because the app needs this C library or a newer one.
    container:
      image: ubuntu:22.04
      options: --privileged  # for bubblewrap and Chromium's sandbox in the self-test
    steps:
      - name: Install the packaging tools
        env:
          DEBIAN_FRONTEND: noninteractive
        run: |
          apt-get update
          apt-get install -y ca-certificates curl desktop-file-utils file git libsqlite3-0 \
            libssl3 lsb-release rpm weston xauth xvfb
          curl -fsSL -o /usr/local/bin/appimagetool \
            "$GITHUB_SERVER_URL/AppImage/appimagetool/releases/download/1.9.0/appimagetool-x86_64.AppImage"
          chmod +x /usr/local/bin/appimagetool
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: python packaging/build.py --feed "$FEED" --key "$KEY" deb rpm tar appimage
        env:
          APPIMAGE_EXTRACT_AND_RUN: "1"
      - run: packaging/smoke-deb.sh dist/*.deb
      - name: Test the other packages
        shell: bash
        run: |
          rpm --install --nodeps dist/*.rpm
          xvfb-run -a python packaging/smoke.py /usr/bin/terax-qt
          tar -xf dist/*.tar.xz -C "$RUNNER_TEMP"
          xvfb-run -a python packaging/smoke.py "$RUNNER_TEMP/terax-qt/terax-qt"
          image=$(echo dist/*.AppImage)
          "$image" --appimage-extract > /dev/null
          xvfb-run -a python packaging/smoke.py squashfs-root/AppRun
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: dist/terax-qt-*
  macos:
    runs-on: ${{ matrix.system }}
    strategy:
      matrix:
        system: [macos-15, macos-15-intel]
    env:
      MACOS_SIGNING_IDENTITY: ${{ secrets.MACOS_SIGNING_IDENTITY }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Unlock the signing certificate
        if: env.MACOS_SIGNING_IDENTITY != ''
        env:
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
        run: |
          base64 --decode <<< "$CERTIFICATE" > "$RUNNER_TEMP/signing.p12"
          security create-keychain -p "$PASSWORD" signing.keychain
          security default-keychain -s signing.keychain
          security set-keychain-settings -t 7200 signing.keychain
          security unlock-keychain -p "$PASSWORD" signing.keychain
          security import "$RUNNER_TEMP/signing.p12" -P "$PASSWORD" -T /usr/bin/codesign
          security set-key-partition-list -S apple-tool:,apple: -s -k "$PASSWORD" signing.keychain
      - run: python packaging/build.py --feed "$FEED" --key "$KEY" dmg
        env:
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_TEAM_ID: ${{ secrets.APPLE_TEAM_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
      - run: |
          hdiutil attach dist/*.dmg -mountpoint "$RUNNER_TEMP/image"
          .venv/bin/python packaging/smoke.py "$RUNNER_TEMP/image/Terax Qt.app/Contents/MacOS/terax-qt"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.system }}
          path: dist/terax-qt-*
  windows:
    runs-on: windows-2025
    env:
      CERTIFICATE: ${{ secrets.WINDOWS_CERTIFICATE }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Install NSIS
        run: |
          choco install nsis --yes --no-progress
          "${env:ProgramFiles(x86)}\NSIS" >> $env:GITHUB_PATH
      - name: Unpack the signing certificate
        if: env.CERTIFICATE != ''
        run: |
          $file = "$env:RUNNER_TEMP\signing.pfx"
          [IO.File]::WriteAllBytes($file, [Convert]::FromBase64String($env:CERTIFICATE))
          "WINDOWS_CERTIFICATE_FILE=$file" >> $env:GITHUB_ENV
          $tools = Get-ChildItem "${env:ProgramFiles(x86)}\Windows Kits\10\bin\*\x64\signtool.exe"
          $tools[-1].DirectoryName >> $env:GITHUB_PATH
      - run: python packaging/build.py --feed $env:FEED --key $env:KEY exe
        env:
          WINDOWS_CERTIFICATE_PASSWORD: ${{ secrets.WINDOWS_CERTIFICATE_PASSWORD }}
      - run: |
          Start-Process -Wait (Get-Item dist\*-setup.exe) /S
          .venv\Scripts\python packaging\smoke.py "$env:LOCALAPPDATA\Programs\Terax Qt\terax-qt.exe"
      - name: Test the program that has no console
        run: |
          $program = "$env:LOCALAPPDATA\Programs\Terax Qt\TeraxQt.exe"
          $test = Start-Process -Wait -PassThru $program "doctor --self-test --report report.txt"
          Get-Content report.txt
          exit $test.ExitCode
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: dist/terax-qt-*
  publish:
    needs: [test, linux, macos, windows]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - name: Publish the packages with their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          SIGNING_KEY: ${{ secrets.UPDATE_SIGNING_KEY }}
        run: |
          version=${GITHUB_REF_NAME#v}
          printf '%s\n' "$SIGNING_KEY" > "$RUNNER_TEMP/key.pem"
          # The packages would refuse a feed that another key has signed.
          test "$(python3 packaging/feed.py release "$RUNNER_TEMP/key.pem")" = "$KEY"
          # This also fails when the tag is not the version in the source.
          sum=$(grep -F "terax-qt-$version-x86_64.tar.xz" release/SHA256SUMS)
          sed -e "s|@VERSION@|$version|" -e "s|@SHA256@|${sum%% *}|" \
            -e "s|@REPOSITORY@|$GITHUB_SERVER_URL/$GITHUB_REPOSITORY|" \
            packaging/arch/PKGBUILD > release/PKGBUILD
          gh release create "$GITHUB_REF_NAME" --generate-notes release/*
