# Read by `npm run package`, which supplies the Electron runtime.
appId: app.troupe.desktop
productName: Troupe
artifactName: ${name}-${version}-${arch}.${ext}
icon: resources/icons/icon.png
publish: null
directories:
  output: dist
  buildResources: resources/packaging
extraMetadata:
  desktopName: troupe-desktop.desktop
  # electron-builder makes no .deb without one. The project has no site, and the package does not carry this.
  homepage: https://troupe.invalid

# The code is bundled already, and what is not bundled is native modules and programs, which cannot run from an archive.
asar: false
# The native modules ship N-API builds, which load in Electron as they are.
npmRebuild: false
files:
  - out
  - '!node_modules/better-sqlite3/{deps,src}'
  - '!node_modules/node-pty/{deps,src,third_party}'
  - '!node_modules/{better-sqlite3,node-pty}/prebuilds/!(${platform}-${arch}*){,/**}'
electronLanguages: [en, en-US, zh-CN, zh_CN]
electronFuses:
  # Workers and the troupe command are this executable, run as Node.
  runAsNode: true
  # On Apple silicon an executable that has been changed does not start until it is signed again.
  resetAdHocDarwinSignature: true

mac:
  target: dmg
  category: public.app-category.productivity
  extraResources:
    - { from: resources/packaging/troupe, to: bin/troupe }

win:
  target: nsis
  extraResources:
    - { from: resources/packaging/troupe.cmd, to: bin/troupe.cmd }
    - { from: resources/packaging/path.ps1, to: path.ps1 }
nsis:
  include: resources/packaging/installer.nsh

linux:
  target: [deb, AppImage]
  # `troupe` is the command, below.
  executableName: troupe-desktop
  syncDesktopName: true
  category: Development
  synopsis: A personal team of AI agents
  maintainer: Troupe <troupe@localhost>
  extraResources:
    - { from: resources/packaging/troupe, to: bin/troupe }
deb:
  # From Ubuntu 24.04 on, Chromium's sandbox and bubblewrap may make user namespaces only under an AppArmor profile.
  # electron-builder adds one for the app's executable, and bubblewrap inherits it. A profile on /usr/bin/bwrap itself
  # would lift the rule for every program, and would clash with the one that later releases ship.
  compression: zst
  packageCategory: devel
  depends:
    - bubblewrap (>= 0.5)
    - libgtk-3-0
    - libnss3
    - libgbm1
    - libnotify4
    - libasound2t64 | libasound2
    - xdg-utils
  recommends: [libayatana-appindicator3-1]
  fpm: [resources/packaging/troupe=/usr/bin/troupe]
