import { CalendarDays } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { parseDay } from '#shared/days.ts';
import { IconButton } from './Button.tsx';
import { Input } from './Input.tsx';
import { t } from './strings.ts';

interface DayInputProps {
  label: string;
  value: string;
  onChange: (day: string) => void;
}

/** A date, written 2026-03-02. The browser's own field follows the system's language, so it gives only the calendar. */
export function DayInput({ label, value, onChange }: DayInputProps): ReactNode {
  const calendar = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  return (
    <div className="relative w-33 shrink-0">
      <Input
        aria-label={label}
        aria-invalid={typed !== undefined && !parseDay(typed.trim())}
        className="tabular-nums"
        value={typed ?? value}
        onChange={({ target }) => {
          setTyped(target.value);
          const day = parseDay(target.value.trim());
          if (day) onChange(day);
        }}
        onBlur={() => setTyped(undefined)}
      />
      <input
        ref={calendar}
        type="date"
        className="invisible absolute inset-0 w-full"
        max="9999-12-31"
        value={value}
        onChange={({ target }) => target.value && onChange(target.value)}
      />
      <span className="absolute top-0.5 right-0.5">
        <IconButton
          icon={CalendarDays}
          label={t('calendar')}
          onClick={() => calendar.current?.showPicker()}
        />
      </span>
    </div>
  );
}
