// Documents through a real host, worker and converter.
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { imageSize } from 'image-size';
import { expect, test } from 'vitest';
import { conversions } from '#files/documents/conversions.ts';
import type { ScriptedRequest } from '#host/edges/tour/scripted-model.ts';
import { folderWith } from '#test/support/folders.ts';
import { startPuppets } from '#test/support/puppet.ts';
import { calls, done, inTurn, lastText, startTeam } from '#test/support/team.ts';
import { failure, toolBench } from '#test/support/tools.ts';
import { lacksOffice, saveAs } from './support/office.ts';
import { BARE_PDF, HEIC, picture } from './support/sources.ts';

const MARKDOWN = `# Plan 计划

Tea is **cheap**[^1], and a <b> & c stay text.

3. Order
4. Ship
   - by sea

| Item | Cost |
|---|--:|
| 茶 | 3 |

![The chart](<my chart.png>)

[^1]: For now.`;

const SHEETS = [
  {
    name: '销售',
    rows: [
      ['Code', 'Sum', 'Day'],
      ['007', 2.5, { date: '2024-02-01' }],
      ['=1+1', { formula: '=B2*2' }, { date: '2024-03-10T02:30:00' }],
      [null, { number: 0.25, format: '0%' }, true],
      [{ formula: 'concat("IFS(",A2)' }, { formula: 'SUM(B2:B4*2)' }],
    ],
  },
];

const docx = (text: string) => conversions.makeDocx('', text, new Map());
const imagesIn = ({ raw }: ScriptedRequest) => raw.split('"type":"image_url"').length - 1;
const NO_FILE_TOOLS = 'toolsets: [kanban]';

test.skipIf(lacksOffice)('LibreOffice finds in each document what write_document was given', async () => {
  const { tool, folder, at } = await toolBench();
  folderWith({ 'out/my chart.png': picture(200, 100) }, folder);
  await tool('write_document', { path: 'out/plan.docx', content: MARKDOWN });
  await tool('write_document', { path: 'sales.xlsx', sheets: SHEETS });
  await saveAs(folder, { 'out/plan.docx': ['plan.odt'], 'sales.xlsx': ['sales.ods'] });
  expect(existsSync(at('plan.odt'))).toBe(true);

  const plan = (await tool('read_file', { path: 'plan.odt' })).text;
  expect(plan).toMatch(/^# Plan 计划\n\nTea is (\*\*)?cheap(\*\*)?\[\^\w+\], and a .+b.+ c stay text/);
  expect(plan).toMatch(/3\. Order\n4\. Ship\s+- by sea[^]*\| 茶 \| 3 \|[^]*!\[The chart\]\([^]*For now\./);
  expect((await tool('read_file', { path: 'sales.ods' })).text).toContain(`| 2 | 007 | 2.5 | 2024-02-01 |
| 3 | =1+1 | 5 (=B2*2) | 2024-03-10 02:30:00 |
| 4 |  | 25% | TRUE |
| 5 | IFS(007 (=`);
  expect((await tool('read_file', { path: 'sales.xlsx' })).text).toContain('| 5 (=B2*2) |');
});

async function valuesOf(...formulas: string[]): Promise<string[]> {
  const bytes = await conversions.makeXlsx('', [
    { name: 'Sheet2', rows: formulas.map((formula) => [{ formula }]) },
    {
      name: '销售 1',
      rows: [
        ['007', 2, { date: '2024-02-01' }],
        ['<茶>', 3],
      ],
    },
  ]);
  const { text } = await conversions.read('a.xlsx', bytes, { sheet: 'Sheet2' });
  return text.match(/(?<=^\| \d \| ).*?(?= ?\(=)/gm)!;
}

test('a formula is stored with its value, unless that could be wrong', async () => {
  const formulas = [
    "XLOOKUP(3,'销售 1'!B1:B2,'销售 1'!A1:A2)",
    "SUM('销售 1'!A1:B2)/3",
    "MONTH('销售 1'!C1)=2",
    '1/0',
  ];
  expect(await valuesOf(...formulas)).toEqual(['<茶>', '1.66666666666667', 'TRUE', '#DIV/0!']);
  expect(await valuesOf('IFERROR(UNHEARD(1),0)', 'A1+1')).toEqual(['', '']);
  expect(await valuesOf(`SUMPRODUCT(--(LEFT('销售 1'!A1:A2,1)="<"))`)).toEqual(['']);
  await expect(valuesOf('A1')).rejects.toThrow('A1 in row 1 of Sheet2 depends on itself');
  await expect(valuesOf('SUM(1,')).rejects.toThrow('is malformed');
  await expect(valuesOf('SEQUENCE(3)')).rejects.toThrow('gives several cells');
});

test('a document that cannot be made whole is not written', async () => {
  const { tool, at } = await toolBench();
  expect(await tool('write_file', { path: 'a.docx', content: '![x](gone.png)' })).toMatchObject(
    failure(/no picture gone\.png/),
  );
  expect(await tool('write_file', { path: 'a.xlsx', content: 'a,b' })).toMatchObject(failure(/"rows"/));
  const sheets = [{ name: 'A', rows: [[{ date: '1/2/24' }]] }];
  expect(await tool('write_document', { path: 'a.xlsx', sheets })).toMatchObject(failure(/rows\[0\]\[0\]/));
  for (const path of ['a.pptx', 'a.pdf'])
    expect(await tool('write_file', { path, content: '# Hi' })).toMatchObject(
      failure(/no program would open/),
    );
  expect(readdirSync(at('.'))).toEqual([]);
});

test('search_files finds text inside documents, and names those that it could not search', async () => {
  const { tool, folder } = await toolBench();
  const xlsx = await conversions.makeXlsx('', [{ name: 'Q1', rows: [['a'], ['绿茶', 4]] }]);
  folderWith(
    { 'a.DOCX': await docx('Hi\n\n绿茶 tea'), 'b.xlsx': xlsx, 'c.txt': '绿茶\n', 'd.pdf': '绿茶' },
    folder,
  );
  expect((await tool('search_files', { pattern: '(?i)绿\\p{Han}' })).text.split('\n')).toEqual([
    'a.DOCX:3:绿茶 tea',
    'b.xlsx:sheet "Q1" row 2:绿茶 | 4',
    'c.txt:1:绿茶',
    expect.stringMatching(/^\[Not searched: .*d\.pdf is damaged/),
  ]);
});

test('the built converter draws a PDF’s page and an SVG, and decodes a HEIC photo', async () => {
  const { tool, folder } = await toolBench();
  folderWith(
    {
      'a.pdf': BARE_PDF,
      'a.heic': HEIC,
      'a.svg': '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 100"/>',
    },
    folder,
  );
  const { images } = await tool('read_file', { path: 'a.svg', image: 1 });
  expect(imageSize(Buffer.from(images![0]!.data, 'base64'))).toMatchObject({ width: 2000, height: 500 });
  expect(await tool('read_file', { path: 'a.pdf', image: 1 })).toMatchObject({
    images: [{ mediaType: 'image/png' }],
  });
  expect(await tool('read_file', { path: 'a.heic' })).toMatchObject({
    text: expect.stringContaining('64×32'),
    images: [{ mediaType: 'image/jpeg' }],
  });
});

test('web_extract sends a local file to read_file', async () => {
  const { tool } = await toolBench();
  const { text } = await tool('web_extract', {
    urls: ['invoice.pdf', '/tmp/a.txt', 'docs/a.pdf', 'file:///a'],
  });
  expect(text.match(/Read it with read_file/g)).toHaveLength(4);
});

test('write_document and cronjob are described only to a task that may need them', async () => {
  const team = await startTeam(() => done());
  for (const title of ['Fix the bug', 'Make an Excel file every week'])
    await team.until(await team.create({ title }), 'done');
  for (const name of ['write_document', 'cronjob'])
    expect(team.requests.map(({ tools }) => tools.includes(name))).toEqual([false, true]);
});

test('the model sees a task’s attached image once, and one that it reads', async () => {
  const folder = folderWith({ 'shot.png': picture(40, 20), 'bad.png': 'no' });
  const [shot, bad] = [join(folder, 'shot.png'), join(folder, 'bad.png')];
  const team = await startTeam(({ step, messages }) =>
    step === 0 ? calls('read_file', { path: /\/.*shot\.png/.exec(messages[0]!.text)![0] }) : done(),
  );
  await team.until(await team.create({ attachments: [shot, bad] }), 'done');
  expect(team.requests.map(imagesIn)).toEqual([1, 2]);
  expect(team.requests[0]!.raw).toContain('bad.png is damaged');
});

test('a chat’s images and files go with a task that is made of it, by the person or the agent', async () => {
  const team = await startTeam(
    ({ tools, step }) => {
      if (tools.includes('kanban_complete')) return done();
      return step === 0 ? calls('kanban_create', { title: 'Fix it', assignee: 'ada' }) : 'Asked.';
    },
    { config: { ada: NO_FILE_TOOLS } },
  );
  const path = await team.call('chat.attach', { profile: 'ada', name: 'my notes.txt', data: btoa('Hi') });
  const images = [{ mediaType: 'image/png' as const, data: picture(40, 20).toString('base64') }];
  const chat = await team.call('chat.send', { profile: 'ada', text: `附件：${path}`, images });
  const attachFrom = { profile: 'ada', session: chat.id };
  await team.call('chat.wait', attachFrom);
  await team.create({ attachFrom });
  const tasks = await team.call('task.list', {});
  expect(tasks).toHaveLength(2);
  for (const { id } of tasks) {
    await team.until(id, 'done');
    const { files } = await team.call('task.files', { id });
    expect(files.map((file) => file.path).toSorted()).toEqual(['image.png', 'my notes.txt']);
  }
  expect(team.requests.filter(({ tools }) => tools.includes('kanban_complete')).map(imagesIn)).toEqual([
    1, 1,
  ]);
});

test('an agent with no file tools reads what its chat was given, and nothing else', async () => {
  const team = await startPuppets({ config: { ada: NO_FILE_TOOLS } });
  const chat = team.chatOf();
  const data = (await docx('The brief')).toString('base64');
  const path = await team.call('chat.attach', { profile: 'ada', name: 'a.docx', data });
  const other = join(folderWith({ 'private.txt': 'Mine' }), 'private.txt');
  expect(await chat.invoke('read_attachment', { path: other })).toMatchObject(failure(/handed no file/));
  await team.chat(`Attached file: ${path}`, { session: chat.session() });
  expect((await chat.invoke('read_attachment', { path })).text).toBe('The brief');
});

test('a lead with no file tools reads its folder and its team’s results, and its goal leads with them', async () => {
  const outside = folderWith({ 'private.txt': 'Mine' });
  const folder = folderWith({ 'brief.txt': 'Be brief' });
  symlinkSync(outside, join(folder, 'link'));
  const reading = (path: string) => calls('read_attachment', { path: join(folder, path) });
  const lead = inTurn(
    calls('kanban_create', { title: 'Write', assignee: 'ada' }),
    (request) => calls('kanban_wait', { task_ids: [JSON.parse(lastText(request)).id] }),
    reading('brief.txt'),
    reading('report.docx'),
    reading('link/private.txt'),
    done(),
  );
  const writer = inTurn(calls('write_file', { path: 'report.docx', content: '# Findings' }), done());
  const team = await startTeam((request) => (request.key === 'key-of-lead' ? lead : writer)(request), {
    agents: ['ada', 'lead'],
    config: { lead: NO_FILE_TOOLS },
  });
  const { id } = await team.call('goal.create', { text: 'Report', folder, start: true });
  await team.until(id, 'done');
  const results = team.requests.at(-1)!.messages.filter(({ role }) => role === 'tool');
  expect(results.slice(-3).map(({ text }) => text)).toEqual([
    '1\tBe brief',
    '# Findings',
    expect.stringContaining('handed no file'),
  ]);
  const files = await team.call('task.deliverables', { id });
  expect(files).toMatchObject([{ path: 'report.docx' }]);
  const { task, area, path } = files[0]!;
  expect(await team.call('task.preview', { id: task, area, path })).toEqual({
    kind: 'docx',
    data: readFileSync(join(folder, path), 'base64'),
  });
});
