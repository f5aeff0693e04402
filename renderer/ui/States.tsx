import { CircleAlert, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Phrase } from '#shared/refusal.ts';
import type { Query } from '../host.ts';
import { say } from '../i18n.ts';
import { Button } from './Button.tsx';
import { t } from './strings.ts';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** What to do next. */
  hint?: string;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, hint, children }: EmptyProps): ReactNode {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-1.5 p-6 text-center">
      <Icon className="mb-1.5 size-7 text-dim" strokeWidth={1.5} />
      <h2 className="text-base font-semibold">{title}</h2>
      {hint && <p className="text-balance wrap-anywhere text-dim">{hint}</p>}
      <div className="mt-2 flex flex-wrap justify-center gap-2 empty:hidden">{children}</div>
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    // It fades in late, so that a quick load shows no flash.
    <div
      role="status"
      className="m-auto flex items-center gap-2 p-6 text-dim transition-opacity delay-200 starting:opacity-0"
    >
      <LoaderCircle className="animate-spin" /> {t('loading')}
    </div>
  );
}

export function ErrorState({ error, retry }: { error: Phrase; retry?: () => void }): ReactNode {
  return (
    <div role="alert" className="m-auto">
      <Empty icon={CircleAlert} title={t('failed')} hint={say(error)}>
        {retry && <Button onClick={retry}>{t('retry')}</Button>}
      </Empty>
    </div>
  );
}

/** A query's data, or else its loading or error state. */
export function Loaded<T>({
  query,
  children,
}: {
  query: Query<T>;
  children: (data: T) => ReactNode;
}): ReactNode {
  if (query.error) return <ErrorState error={query.error} retry={query.reload} />;
  return query.data === undefined ? <Loading /> : children(query.data);
}
