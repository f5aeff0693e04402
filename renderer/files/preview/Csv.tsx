import Papa from 'papaparse';
import type { ReactNode } from 'react';
import { t } from '../strings.ts';
import { Rows } from './Rows.tsx';

const MOST_ROWS = 500;
const MOST_COLUMNS = 100;

export function Csv({ text, cut }: { text: string; cut: boolean }): ReactNode {
  const { data } = Papa.parse<string[]>(text, { skipEmptyLines: true });
  const [head = [], ...rows] = data.slice(0, MOST_ROWS + 1).map((row) => row.slice(0, MOST_COLUMNS));
  const isWhole = !cut && data.length <= MOST_ROWS + 1 && data.every((row) => row.length <= MOST_COLUMNS);
  return (
    <div className="space-y-3">
      <table className="w-max min-w-full border-separate border-spacing-0 text-left whitespace-pre-wrap tabular-nums **:[td,th]:max-w-96 **:[td,th]:border-b **:[td,th]:px-2.5 **:[td,th]:py-1 **:[td,th]:align-top **:[td,th]:wrap-break-word">
        <thead className="sticky top-0 bg-well">
          <tr>
            {head.map((cell, column) => (
              <th key={column} scope="col" className="font-semibold">
                {cell}
              </th>
            ))}
          </tr>
        </thead>
        <Rows columns={Math.max(1, ...rows.map((row) => row.length))}>
          {rows.map((row, position) => (
            <tr key={position}>
              {row.map((cell, column) => (
                <td key={column}>{cell}</td>
              ))}
            </tr>
          ))}
        </Rows>
      </table>
      {!isWhole && <p className="text-dim">{t('cut')}</p>}
    </div>
  );
}
