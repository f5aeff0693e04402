import { ArrowUp, Plug, Plus, SlidersHorizontal, Trash2 } from 'lucide-react';
import { type ComponentProps, type ReactNode, useState } from 'react';
import type { ProfileDetail } from '#shared/profile.ts';
import type { ModelSettings } from '#shared/settings.ts';
import { host, perform } from '../host.ts';
import { providerName, testPassed } from '../model/draft.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Dialog, DialogDone } from '../ui/Dialog.tsx';
import { Row, Rows, Section } from '../ui/Section.tsx';
import { useCheck } from '../ui/useCheck.tsx';
import { t } from './model-strings.ts';
import { chooseModel } from './ModelDialog.tsx';
import { ModelOptions, OptionFields } from './ModelOptions.tsx';

interface ModelRowProps {
  profile: string;
  block: ModelSettings;
  /** 0 is the main model, and its fallbacks follow. */
  position: number;
  children: ReactNode;
}

function ModelRow({ profile, block, position, children }: ModelRowProps): ReactNode {
  const check = useCheck(block, () => host.call('model.testSaved', { profile, position }).then(testPassed));
  const detail = [providerName(block.provider ?? 'custom'), block.base_url].filter(Boolean).join(' · ');
  return (
    <Row title={block.default} detail={detail} below={check.outcome}>
      <Button
        icon={Plug}
        busy={check.busy}
        aria-label={t('testNamed', { name: block.default ?? '' })}
        onClick={check.run}
      >
        {t('test')}
      </Button>
      {children}
    </Row>
  );
}

function MainModel({ profile }: { profile: ProfileDetail }): ReactNode {
  const { model } = profile.settings;
  return (
    <Section title={t('model')}>
      <Rows>
        {model.default ? (
          <ModelRow profile={profile.name} block={model} position={0}>
            <Button onClick={() => chooseModel(profile, 'main')}>{t('change')}</Button>
          </ModelRow>
        ) : (
          <Row title={t('noModel')} detail={t('noModelHint')}>
            <Button variant="primary" onClick={() => chooseModel(profile, 'main')}>
              {t('connect')}
            </Button>
          </Row>
        )}
      </Rows>
    </Section>
  );
}

function FallbackOptions(props: ComponentProps<typeof OptionFields>): ReactNode {
  const [open, setOpen] = useState(false);
  const title = t('optionsOf', { name: props.block.default ?? '' });

  return (
    <>
      <IconButton icon={SlidersHorizontal} label={title} onClick={() => setOpen(true)} />
      {open && (
        <Dialog title={title} description={t('optionsHint')} onClose={() => setOpen(false)}>
          <OptionFields {...props} />
          <DialogDone />
        </Dialog>
      )}
    </>
  );
}

function FallbackModels({ profile }: { profile: ProfileDetail }): ReactNode {
  const move = (from: number, to: number | null): unknown =>
    perform('model.moveFallback', { profile: profile.name, from, to });
  return (
    <Section title={t('fallbacks')} hint={t('fallbacksHint')}>
      <Rows>
        {profile.settings.fallback_providers.map((block, index) => {
          const name = block.default ?? '';
          return (
            <ModelRow key={index} profile={profile.name} block={block} position={index + 1}>
              <FallbackOptions profile={profile} block={block} section={`fallback_providers.${index}`} />
              <IconButton
                icon={ArrowUp}
                label={t('earlier', { name })}
                disabled={index === 0}
                onClick={() => move(index, index - 1)}
              />
              <IconButton icon={Trash2} label={t('remove', { name })} onClick={() => move(index, null)} />
            </ModelRow>
          );
        })}
      </Rows>
      <Button icon={Plus} className="self-start" onClick={() => chooseModel(profile, 'fallback')}>
        {t('addFallback')}
      </Button>
    </Section>
  );
}

/** The models that Troupe calls for the agent. Another runtime calls its own. */
export function LoopModels({ profile }: { profile: ProfileDetail }): ReactNode {
  if (profile.runtime) return null;
  return (
    <>
      <MainModel profile={profile} />
      <FallbackModels profile={profile} />
      <ModelOptions profile={profile} />
    </>
  );
}
