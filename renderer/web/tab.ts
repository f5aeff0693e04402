import { BrowserSection } from './BrowserSection.tsx';
import { NetworkSection } from './NetworkSection.tsx';
import { SearchSection } from './SearchSection.tsx';
import { t } from './strings.ts';

export const webTab = {
  id: 'web',
  label: () => t('tab'),
  sections: [SearchSection, BrowserSection, NetworkSection],
};
