import { Globe } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { DEFAULT_PROFILE } from '#shared/profile.ts';
import { host, useHostQuery } from '../host.ts';
import { saveSetting, useProfileDetail } from '../profile/config.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { SavedField } from '../ui/SavedField.tsx';
import { Loaded } from '../ui/States.tsx';
import { t } from './strings.ts';

function ProxyField({ saved }: { saved: string | undefined }): ReactNode {
  const status = useHostQuery('network.status', {}, ['profiles.changed']);
  return (
    <div className="space-y-1.5">
      <SavedField
        label={t('proxy')}
        hint={t('proxyHint')}
        placeholder="http://127.0.0.1:7890"
        value={saved ?? ''}
        save={(text) => host.call('network.setProxy', { proxy: text || null })}
      />
      <Loaded query={status}>
        {({ source, proxy, someThrough = '' }) => (
          <p className="text-xs">
            {proxy
              ? t(`proxyFrom_${source}`, { proxy })
              : t(someThrough ? 'proxySome' : 'proxyDirect', { proxy: someThrough })}
          </p>
        )}
      </Loaded>
    </div>
  );
}

export function NetworkSettings(): ReactNode {
  const home = useProfileDetail(DEFAULT_PROFILE);
  return (
    <Loaded query={home}>
      {({ settings: { network } }) => (
        <>
          <ProxyField saved={network.proxy} />
          <SavedField
            label={t('noProxy')}
            hint={t('noProxyHint')}
            placeholder="corp.example, 203.0.113.0/24"
            value={network.no_proxy ?? ''}
            save={(text) => saveSetting(DEFAULT_PROFILE, 'network.no_proxy', text || null)}
          />
        </>
      )}
    </Loaded>
  );
}

/** For the first run, which has no Settings yet. */
export function NetworkButton(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon={Globe} onClick={() => setOpen(true)}>
        {t('network')}
      </Button>
      {isOpen && (
        <Dialog title={t('network')} onClose={() => setOpen(false)}>
          <NetworkSettings />
        </Dialog>
      )}
    </>
  );
}
