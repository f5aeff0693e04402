// Has LibreOffice save files in other formats. It is slow to start, so one macro does a whole list.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { flat } from './sources.ts';

/** Without LibreOffice its tests are skipped, except in CI, where they then fail. */
export const lacksOffice =
  !process.env.TROUPE_TEST_ALL_BACKENDS && spawnSync('sh', ['-c', 'command -v soffice']).status !== 0;

const FILTERS: Record<string, string> = {
  '.docx': 'MS Word 2007 XML',
  '.doc': 'MS Word 97',
  '.odt': 'writer8',
  '.fodt': 'OpenDocument Text Flat XML',
  '.pdf': 'writer_pdf_Export',
  '.xlsx': 'Calc MS Excel 2007 XML',
  '.xls': 'MS Excel 97',
  '.ods': 'calc8',
  '.fods': 'OpenDocument Spreadsheet Flat XML',
  '.pptx': 'Impress MS PowerPoint 2007 XML',
  '.odp': 'impress8',
};

const ALLOW_MACROS = `<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting"><prop oor:name="MacroSecurityLevel"><value>0</value></prop></item></oor:items>`;

const macro = (
  steps: string[],
  saved: string,
): string => `<office:scripts><office:script script:language="ooo:Basic">
<ooo:libraries><ooo:library-embedded ooo:name="Standard"><ooo:module ooo:name="Files"><ooo:source-code>
Function Setting(key, value, Optional kind)
  If IsMissing(kind) Then kind = "PropertyValue"
  made = CreateUnoStruct("com.sun.star.beans." + kind)
  made.Name = key : made.Value = value : Setting = made
End Function
Sub Save
  On Error Resume Next
  ${steps.join('\n')}
  MkDir "${saved}"
End Sub
</ooo:source-code></ooo:module></ooo:library-embedded></ooo:libraries></office:script></office:scripts>`;

function settingsFor(name: string): string {
  const filter = `Setting("FilterName", "${FILTERS[extname(name)]}")`;
  if (!name.startsWith('locked')) return filter;
  if (name.endsWith('x'))
    return `${filter}, Setting("EncryptionData", Array(Setting("CryptoType", "Standard", "NamedValue"), Setting("OOXPassword", "pw", "NamedValue")))`;
  return name.endsWith('.pdf')
    ? `${filter}, Setting("FilterData", Array(Setting("EncryptFile", True), Setting("DocumentOpenPassword", "pw")))`
    : `${filter}, Setting("Password", "pw")`;
}

/** Saves each file of `folder` under its list of names. A name that begins with `locked` gets a password. */
export async function saveAs(folder: string, files: Record<string, string[]>): Promise<void> {
  const url = (name: string): string => pathToFileURL(join(folder, name)).href;
  const steps = Object.entries(files).flatMap(([source, names]) => [
    `file = StarDesktop.loadComponentFromURL("${url(source)}", "_blank", 0, Array(Setting("Hidden", True)))`,
    ...names.map((name) => `file.storeToURL("${url(name)}", Array(${settingsFor(name)}))`),
    'file.close(True)',
  ]);
  mkdirSync(join(folder, '.office/user'), { recursive: true });
  writeFileSync(join(folder, '.office/user/registrymodifications.xcu'), ALLOW_MACROS);
  const script = join(folder, '.office/script.fodt');
  writeFileSync(script, flat('text', '', macro(steps, url('.office/saved'))));
  const profile = `-env:UserInstallation=${url('.office')}`;
  const office = spawn('soffice', [profile, '--headless', script, 'macro://./Standard.Files.Save'], {
    stdio: 'ignore',
    detached: true,
  });
  const closed = once(office, 'close');
  while (!existsSync(join(folder, '.office/saved')) && office.exitCode === null) await sleep(50);
  // Asked to end by its own macro, it sometimes hangs.
  process.kill(-office.pid!, 'SIGKILL');
  await closed;
  rmSync(join(folder, '.office'), { recursive: true });
}
