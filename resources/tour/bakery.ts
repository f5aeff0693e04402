// The tour's project: one week of a made-up bakery.
import type { Language } from '#shared/desktop.ts';
import type { Phrase } from '#shared/refusal.ts';

export const NAME: Phrase = { en: 'bakery', zh: '面包店' };

export const CHECK = 'sh check.sh';

const PRODUCTS: Record<Language, string[]> = {
  en: ['Sourdough', 'Croissants', 'Cinnamon buns', 'Lemon tarts'],
  zh: ['酸种面包', '牛角包', '肉桂卷', '柠檬挞'],
};

/** Each is a day, a product's place in the list, the kind of entry and its amount. */
const SALES = [
  ['Mon', 0, 'sale', 310],
  ['Mon', 1, 'sale', 180],
  ['Tue', 2, 'sale', 150],
  ['Tue', 3, 'sale', 120],
  ['Wed', 0, 'sale', 290],
  ['Wed', 3, 'refund', 45],
  ['Thu', 1, 'sale', 240],
  ['Fri', 2, 'sale', 170],
  ['Fri', 1, 'refund', 20],
  ['Sat', 3, 'sale', 110],
] as const;

const FEEDBACK: Record<Language, Record<string, string[]>> = {
  en: {
    counter: ['5 The sourdough is worth the queue.', '3 The croissants were gone by nine.', '4 Friendly.'],
    market: ['5 Best cinnamon buns in town.', '4 Please take cards.'],
    online: ['2 The lemon tarts arrived broken.', '4 Easy to order.', '5 Still warm!'],
  },
  zh: {
    门店: ['5 酸种面包值得排队。', '3 牛角包九点就卖完了。', '4 服务很热情。'],
    集市: ['5 全城最好吃的肉桂卷。', '4 希望能刷卡。'],
    网店: ['2 柠檬挞送到时碎了。', '4 下单很方便。', '5 到手还是热的！'],
  },
};

const lines = (all: string[]): string => `${all.join('\n')}\n`;

export const filesOf = (language: Language): Record<string, string> => ({
  'sales.csv': lines([
    'day,product,kind,amount',
    ...SALES.map(([day, product, ...rest]) => [day, PRODUCTS[language][product], ...rest].join()),
  ]),
  'check.sh': lines([
    'set -e',
    "awk -F, 'NF != 4 { exit 1 }' sales.csv",
    'for script in *.sh; do sh -n "$script"; done',
  ]),
  ...Object.fromEntries(
    Object.entries(FEEDBACK[language]).map(([place, notes]) => [`feedback/${place}.txt`, lines(notes)]),
  ),
});
