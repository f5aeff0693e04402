import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Script } from '#host/edges/tour/scripted-model.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/axe.ts';
import { boardOf } from './support/board.ts';

/** One page that says 你好 in a font that it leaves out, as many Chinese documents do. */
const PDF = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 120]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type0
/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/STSong-Light
/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 2>>/FontDescriptor<</FontName/STSong-Light/Flags 6>>>>]>>>>>>>>endobj
4 0 obj<</Length 38>>stream
BT /F 32 Tf 30 50 Td <4F60597D> Tj ET
endstream endobj
trailer<</Root 1 0 R>>`;

const WRITTEN = {
  'notes.txt': 'Revised\n',
  'report.md': '# Findings\n\n<script>alert(1)</script>\n',
  'prices.csv': '\uFEFFItem,Price\r\n"Tea, green",3\r\n',
  'chart.svg':
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40"><rect width="60" height="40"/></svg>',
  'letter.pdf': PDF,
};

const script: Script = ({ step }) => ({
  calls:
    step === 0
      ? Object.entries(WRITTEN).map(([path, content]) => ({ name: 'write_file', args: { path, content } }))
      : [{ name: 'kanban_complete', args: { summary: 'The report is written.', artifacts: ['report.md'] } }],
});

test('a checked task shows its receipt, files and changes, which can be undone or merged', async ({
  launch,
  folder,
}) => {
  const project = join(folder, 'project');
  mkdirSync(project);
  writeFileSync(join(project, 'notes.txt'), 'Draft\n');
  writeFileSync(join(folder, 'brief.txt'), 'Be brief.');
  const git = (...args: string[]) =>
    execFileSync('git', ['-C', project, '-c', 'user.name=Me', '-c', 'user.email=me@example.com', ...args]);
  git('init', '-qb', 'main');
  git('add', '.');
  git('commit', '-qm', 'Start');
  const read = (name: string) => readFileSync(join(project, name), 'utf8');

  const { app, page } = await launch({ script, team: ['writer'] });
  await app.evaluate(
    ({ dialog }, path) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
    },
    join(folder, 'brief.txt'),
  );
  const { card, opener, panel, choose } = boardOf(page);
  const dialog = page.getByRole('dialog');
  async function create(title: string, fill: () => Promise<void>) {
    await page.getByRole('button', { name: 'New task' }).first().click();
    await dialog.getByLabel('Title').fill(title);
    await choose(dialog.getByLabel('Agent', { exact: true }), 'writer');
    await dialog.getByText('More options').click();
    await dialog.getByLabel('Folder to work in').fill(project);
    await fill();
    await dialog.getByRole('button', { name: 'Create' }).click();
  }

  await test.step('hand over a file and a check, and get a receipt', async () => {
    await create('Write the report', async () => {
      await dialog.getByRole('button', { name: 'Attach files' }).click();
      await dialog.getByLabel('Checks').fill('grep Findings report.md\n');
    });
    await expect(card('Write the report')).toContainText('Checked');
    await opener('Write the report').click();
    await expect(panel.getByRole('region', { name: 'Receipt' })).toContainText(
      /5 files changed.*exit 0.*tokens/,
    );
  });

  await test.step('preview each kind of file', async () => {
    await panel.getByRole('tab', { name: 'Files' }).click();
    await expect(panel.getByRole('button', { name: 'brief.txt' }).first()).toBeVisible();
    await expectAccessible(page);
    const shows = {
      'brief.txt': dialog.getByText('Be brief.'),
      'report.md': dialog.getByRole('heading', { name: 'Findings' }),
      'prices.csv': dialog.getByRole('cell', { name: 'Tea, green' }),
      'chart.svg': dialog.getByRole('img', { name: 'chart.svg' }),
      'letter.pdf': dialog.locator('canvas', { hasText: '你好' }),
    };
    for (const [name, content] of Object.entries(shows)) {
      await panel.getByRole('tabpanel').getByRole('button', { name }).first().click();
      await expect(content).toBeVisible();
      await page.keyboard.press('Escape');
    }
  });

  await test.step('read the diff, and undo all but what has been edited since', async () => {
    await panel.getByRole('tab', { name: 'Changes' }).click();
    await panel.getByRole('button', { name: 'notes.txt' }).click();
    await expect(
      panel.locator('[data-line][data-line-type=change-addition]', { hasText: 'Revised' }),
    ).toBeVisible();
    await expectAccessible(page);
    writeFileSync(join(project, 'report.md'), 'Mine');
    await panel.getByRole('button', { name: 'Undo…' }).click();
    await expect(dialog).toContainText(/Changed again since.*report\.md/);
    await dialog.getByRole('button', { name: 'Undo 4 files' }).click();
    await expect(panel.getByText('Undone', { exact: true })).toHaveCount(4);
    expect([read('notes.txt'), read('report.md')]).toEqual(['Draft\n', 'Mine']);
  });

  await test.step('merge a task that worked on a branch, once nothing is in the way', async () => {
    await create('Write it again', () =>
      choose(dialog.getByLabel('How to use the folder'), 'Work on a git branch of its own, to merge later'),
    );
    await expect(card('Write it again')).toContainText('Unchecked');
    await opener('Write it again').click();
    await panel.getByRole('button', { name: 'Merge' }).click();
    await expect(panel.getByRole('alert')).toContainText('report.md');
    git('clean', '-qf');
    await expect(panel).toContainText('Merged into main');
    expect(read('notes.txt')).toBe('Revised\n');
  });
});
