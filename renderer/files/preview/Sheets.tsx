import { clsx } from 'clsx';
import { type ReactNode, useState } from 'react';
import type { SheetPreview } from '#shared/workspace.ts';
import { Button } from '../../ui/Button.tsx';
import { t } from '../strings.ts';
import { Rows } from './Rows.tsx';

/** A, B … Z, AA. */
const letterOf = (column: number): string =>
  (column < 26 ? '' : letterOf(Math.floor(column / 26) - 1)) + String.fromCodePoint(65 + (column % 26));

function Row({ sheet, row, columns }: { sheet: SheetPreview; row: number; columns: number[] }): ReactNode {
  const merges = sheet.merges.filter((it) => row >= it.row && row < it.row + it.rows);
  return (
    <tr>
      <th scope="row" className="sticky left-0">
        {row + 1}
      </th>
      {columns.map((column) => {
        const merge = merges.find((it) => column >= it.column && column < it.column + it.columns);
        if (merge && (merge.row !== row || merge.column !== column)) return null;
        const { text, isNumber } = sheet.rows[row]?.[column] ?? {};
        return (
          <td
            key={column}
            rowSpan={merge?.rows}
            colSpan={merge?.columns}
            className={clsx('max-w-96 min-w-20 align-top wrap-break-word', isNumber && 'text-right')}
          >
            {text}
          </td>
        );
      })}
    </tr>
  );
}

function Grid({ sheet }: { sheet: SheetPreview }): ReactNode {
  const columns = Array.from({ length: Math.max(0, ...sheet.rows.map((row) => row.length)) }, (_, at) => at);
  if (columns.length === 0) return <p className="p-5 text-dim">{t('emptySheet')}</p>;
  return (
    <table className="w-max border-separate border-spacing-0 whitespace-pre-wrap tabular-nums **:[td,th]:border-r **:[td,th]:border-b **:[td,th]:px-2.5 **:[td,th]:py-1 **:[th]:bg-well **:[th]:font-normal **:[th]:text-dim">
      <thead className="sticky top-0 z-10">
        <tr>
          <th scope="col">
            <span className="sr-only">{t('row')}</span>
          </th>
          {columns.map((column) => (
            <th key={column} scope="col">
              {letterOf(column)}
            </th>
          ))}
        </tr>
      </thead>
      <Rows columns={columns.length}>
        {sheet.rows.map((_, row) => (
          <Row key={row} sheet={sheet} row={row} columns={columns} />
        ))}
      </Rows>
    </table>
  );
}

export function Sheets({ sheets }: { sheets: SheetPreview[] }): ReactNode {
  const [chosen, setChosen] = useState(sheets.find(({ hidden }) => !hidden)?.name);
  const sheet = sheets.find(({ name }) => name === chosen) ?? sheets[0];
  return (
    <>
      <div key={chosen} tabIndex={0} className="min-h-0 flex-1 overflow-auto -outline-offset-2">
        {sheet && <Grid sheet={sheet} />}
      </div>
      <div
        role="group"
        aria-label={t('sheets')}
        className="flex items-center gap-1 overflow-x-auto border-t px-5 py-2"
      >
        {sheets.map(({ name, hidden }) => (
          <Button
            key={name}
            variant={name === sheet?.name ? undefined : 'ghost'}
            aria-pressed={name === sheet?.name}
            onClick={() => setChosen(name)}
          >
            {hidden ? t('hiddenSheet', { name }) : name}
          </Button>
        ))}
        {sheet?.cut && <p className="ml-auto shrink-0 text-dim">{t('cut')}</p>}
      </div>
    </>
  );
}
